package store

import (
	"testing"
	"testing/synctest"
	"time"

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
		used := must(b.Tokens.NewLink(ctx, Admin))(t)
		late := must(b.Tokens.NewLink(ctx, Admin))(t)
		_, err := b.Tokens.SignedIn(ctx, used)
		refused("a link's code as a cookie", err)

		time.Sleep(9 * time.Minute)
		browser := must(b.Tokens.SignInByLink(ctx, used))(t)
		_, err = b.Tokens.SignInByLink(ctx, used)
		refused("a used link", err)
		time.Sleep(time.Minute)
		_, err = b.Tokens.SignInByLink(ctx, late)
		refused("an old link", err)

		time.Sleep(29 * 24 * time.Hour)
		setAdmin("first")
		must(b.Tokens.SignedIn(ctx, browser))(t)
		time.Sleep(24 * time.Hour)
		_, err = b.Tokens.SignedIn(ctx, browser)
		refused("an old sign-in", err)

		browser = must(b.Tokens.SignIn(ctx, Admin))(t)
		setAdmin("second")
		_, err = b.Tokens.SignedIn(ctx, browser)
		refused("a sign-in under a replaced token", err)
		_, err = b.Tokens.Identify(ctx, "first")
		refused("a replaced token", err)
	})
}
