package store

import (
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/fault"
)

func TestLinksAndSignInsLastAsLongAsPromised(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ctx := newBoard(t), t.Context()
		setAdmin := func(token string) {
			if err := b.Tokens.SetAdmin(ctx, token); err != nil {
				t.Fatal(err)
			}
		}
		refused := func(what string, _ string, err error) {
			t.Helper()
			if fault.CodeOf(err) != fault.Unauthorized {
				t.Errorf("%s gives %v", what, err)
			}
		}
		setAdmin("first")
		used, late := must(b.Tokens.NewLink(ctx, Admin))(t), must(b.Tokens.NewLink(ctx, Admin))(t)
		caller, err := b.Tokens.SignedIn(ctx, used)
		refused("a link's code as a cookie", caller.Name, err)

		time.Sleep(9 * time.Minute)
		browser := must(b.Tokens.SignInByLink(ctx, used))(t)
		name, err := b.Tokens.SignInByLink(ctx, used)
		refused("a used link", name, err)
		time.Sleep(time.Minute)
		name, err = b.Tokens.SignInByLink(ctx, late)
		refused("an old link", name, err)

		time.Sleep(29 * 24 * time.Hour)
		setAdmin("first")
		must(b.Tokens.SignedIn(ctx, browser))(t)
		time.Sleep(24 * time.Hour)
		caller, err = b.Tokens.SignedIn(ctx, browser)
		refused("an old sign-in", caller.Name, err)

		browser = must(b.Tokens.SignIn(ctx, Admin))(t)
		setAdmin("second")
		caller, err = b.Tokens.SignedIn(ctx, browser)
		refused("a sign-in under a replaced token", caller.Name, err)
		caller, err = b.Tokens.Identify(ctx, "first")
		refused("a replaced token", caller.Name, err)
	})
}
