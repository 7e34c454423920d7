package store

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/access"
	"andon/internal/fault"
)

func TestLinksAndSignInsLastAsLongAsPromised(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBoard(t)
		ctx := t.Context()
		setAdmin := func(token string) {
			if err := b.Tokens.SetAdmin(ctx, token); err != nil {
				t.Fatal(err)
			}
		}
		refused := func(what string, err error) {
			t.Helper()
			if fault.CodeOf(err) != fault.Unauthorized {
				t.Errorf("%s gives %v", what, err)
			}
		}
		setAdmin("first")
		used := must(b.SignIns.NewLink(ctx, Admin))(t)
		late := must(b.SignIns.NewLink(ctx, Admin))(t)
		_, err := b.SignIns.Identify(ctx, used, access.Provider{})
		refused("a link's code as a cookie", err)

		time.Sleep(9 * time.Minute)
		browser := must(b.SignIns.ByLink(ctx, used, ""))(t)
		_, err = b.SignIns.ByLink(ctx, used, "")
		refused("a used link", err)
		time.Sleep(time.Minute)
		_, err = b.SignIns.ByLink(ctx, late, "")
		refused("an old link", err)

		time.Sleep(29 * 24 * time.Hour)
		setAdmin("first")
		must(b.SignIns.Identify(ctx, browser, access.Provider{}))(t)
		time.Sleep(24 * time.Hour)
		_, err = b.SignIns.Identify(ctx, browser, access.Provider{})
		refused("an old sign-in", err)

		browser = must(b.SignIns.ByToken(ctx, "first", ""))(t)
		setAdmin("second")
		_, err = b.SignIns.Identify(ctx, browser, access.Provider{})
		refused("a sign-in under a replaced token", err)
		_, err = b.Tokens.Identify(ctx, "first")
		refused("a replaced token", err)
	})
}

// wantFault checks the code of an error, and some of its words.
func wantFault(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if err == nil || fault.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		t.Errorf("the error is %v, want one of code %d with %q", err, code, words)
	}
}

func TestAnExpiredTokenSaysSoAndEndsItsSignInsAndLinks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBoard(t)
		ctx := t.Context()
		token := must(b.Tokens.Create(ctx, Admin, "otto", "operator", time.Hour))(t)
		browser := must(b.SignIns.ByToken(ctx, token.Secret, ""))(t)
		time.Sleep(time.Hour - time.Second)
		link := must(b.SignIns.NewLink(ctx, "otto"))(t)
		must(b.Tokens.Identify(ctx, token.Secret))(t)
		if s := must(b.SignIns.Identify(ctx, browser, access.Provider{}))(t); !s.ExpiresAt.Equal(token.ExpiresAt) {
			t.Errorf("the sign-in ends at %v", s.ExpiresAt)
		}

		time.Sleep(time.Second)
		_, err := b.Tokens.Identify(ctx, token.Secret)
		wantFault(t, err, fault.Unauthorized, "the token otto expired on 2000-01-01 at 01:00 UTC")
		_, err = b.SignIns.ByToken(ctx, token.Secret, "")
		wantFault(t, err, fault.Unauthorized, "expired")
		_, err = b.SignIns.Identify(ctx, browser, access.Provider{})
		wantFault(t, err, fault.Unauthorized, "not signed in")
		_, err = b.SignIns.ByLink(ctx, link, "")
		wantFault(t, err, fault.Unauthorized, "that link")
		if left := must(b.SignIns.List(ctx, access.Provider{}, 0, 10))(t); len(left) != 0 {
			t.Errorf("the list has %+v", left)
		}
	})
}

func TestLastUseIsWrittenSeldomAndWakesNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBoard(t)
		ctx := t.Context()
		token := must(b.Tokens.Create(ctx, Admin, "vera", "viewer", 0))(t)
		wantLastUse := func(want time.Time) {
			t.Helper()
			if got := must(b.Tokens.List(ctx, 0, 10))(t)[0].LastUsedAt; !got.Equal(want) {
				t.Errorf("the last use is %v, want %v", got, want)
			}
		}
		wantLastUse(time.Time{})
		browser := must(b.SignIns.ByToken(ctx, token.Secret, ""))(t)
		first := time.Now()

		var commits int
		listener := b.ListenFor(func(c *Commit) bool {
			commits++
			return c.Topics != 0
		})
		defer listener.Close()
		time.Sleep(useInterval - time.Second)
		must(b.Tokens.Identify(ctx, token.Secret))(t)
		must(b.SignIns.Identify(ctx, browser, access.Provider{}))(t)
		wantLastUse(first)

		time.Sleep(time.Second)
		for range 20 {
			must(b.Tokens.Identify(ctx, token.Secret))(t)
		}
		wantLastUse(time.Now())
		time.Sleep(time.Minute)
		for range 20 {
			must(b.SignIns.Identify(ctx, browser, access.Provider{}))(t)
		}
		wantLastUse(time.Now())
		if commits != 2 || len(listener.C) != 0 {
			t.Errorf("there were %d commits, and %d wake-ups", commits, len(listener.C))
		}
	})
}
