package store

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/task"
)

func TestAnInvitationWorksOnceAndUntilItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBoard(t)
		ctx := t.Context()
		maya := must(b.Invitations.Create(ctx, Admin, InvitationDraft{Name: " Maya", Role: "Responder"}))(t)
		late := must(b.Invitations.Create(ctx, Admin, InvitationDraft{Name: "lee", Role: "viewer"}))(t)
		_, err := b.SignIns.ByLink(ctx, maya.Code, "")
		wantFault(t, err, fault.Unauthorized, "that link")

		time.Sleep(access.InvitationLifetime - time.Second)
		browser := must(b.SignIns.ByInvitation(ctx, maya.Code, ""))(t)
		_, err = b.SignIns.ByInvitation(ctx, maya.Code, browser)
		wantFault(t, err, fault.Unauthorized, "has been used")
		signIn := must(b.SignIns.Identify(ctx, browser, access.Provider{}))(t) // A refusal replaces nothing.
		if signIn.Caller != (access.Caller{Name: "maya", Role: access.Responder}) {
			t.Errorf("the sign-in is %+v", signIn)
		}

		time.Sleep(time.Second)
		_, err = b.SignIns.ByInvitation(ctx, late.Code, "")
		wantFault(t, err, fault.Unauthorized, "expired")
		if left := must(b.Invitations.List(ctx, 0, 10))(t); len(left) != 0 {
			t.Errorf("the list has %+v", left)
		}
		must(b.Tokens.Create(ctx, Admin, "lee", "viewer", 0))(t) // Nobody has ever had that name.
	})
}

func TestNoNameIsTakenOverByAccident(t *testing.T) {
	b := newBoard(t)
	ctx := t.Context()
	policy := task.DefaultPolicy()
	policy.Profiles = map[string]task.Profile{"coder": {}}
	b.SetPolicy(policy)
	invite := func(name string, again bool) (Invitation, error) {
		return b.Invitations.Create(ctx, Admin, InvitationDraft{Name: name, Role: "viewer", Again: again})
	}
	must(b.Tokens.Create(ctx, Admin, "ci", "emitter", 0))(t)
	for _, name := range []string{"CI", "dispatcher", "restore", "config.yaml", "coder"} {
		_, err := invite(name, true)
		wantFault(t, err, fault.Conflict, "is taken")
	}
	_, err := invite("sso:maya", true)
	wantFault(t, err, fault.Invalid, "is not a name")

	wantMayaTaken := func() {
		t.Helper()
		_, err := invite("maya", false)
		wantFault(t, err, fault.Conflict, "--again")
		_, err = b.Tokens.Create(ctx, Admin, "maya", "viewer", 0)
		wantFault(t, err, fault.Conflict, "someone who was invited")
	}
	lost := must(invite("maya", false))(t)
	wantMayaTaken()
	laptop := must(b.SignIns.ByInvitation(ctx, must(invite("maya", true))(t).Code, ""))(t)
	_, err = b.SignIns.ByInvitation(ctx, lost.Code, "")
	wantFault(t, err, fault.Unauthorized, "that invitation")

	phone := must(b.SignIns.ByInvitation(ctx, must(invite("maya", true))(t).Code, ""))(t)
	for _, browser := range []string{laptop, phone} {
		must(b.SignIns.End(ctx, must(b.SignIns.Identify(ctx, browser, access.Provider{}))(t).ID))(t)
	}
	wantMayaTaken()
}

func TestAProvidersPersonKeepsOneNameAndIsSignedInForHours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBoard(t)
		ctx := t.Context()
		roles := map[access.Role]*access.Members{access.Viewer: {Groups: []string{"staff"}}}
		var browser string
		for _, c := range []struct{ issuer, subject, handle, want string }{
			{"a", "1", "maya", "sso:maya"},
			{"a", "1", "renamed", "sso:maya"},
			{"a", "2", "maya-2", "sso:maya-2"},
			{"a", "3", "maya", "sso:maya-3"},
			{"b", "1", "maya", "sso:maya-4"},
			{"a", "4", "admin", "sso:admin"},
		} {
			who := access.Identity{Issuer: c.issuer, Subject: c.subject, Groups: []string{"staff"}}
			browser = must(b.SignIns.ByProvider(ctx, who, c.handle, ""))(t)
			got := must(b.SignIns.Identify(ctx, browser, access.Provider{Issuer: c.issuer, Roles: roles}))(t)
			if got.Name != c.want {
				t.Errorf("%+v is named %s", c, got.Name)
			}
		}
		provider := access.Provider{Issuer: "a", Roles: roles}
		time.Sleep(12*time.Hour - time.Second)
		must(b.SignIns.Identify(ctx, browser, provider))(t)
		time.Sleep(time.Second)
		_, err := b.SignIns.Identify(ctx, browser, provider)
		wantFault(t, err, fault.Unauthorized, "not signed in")
	})
}

func TestARestoreBringsBackNoInvitationOrSignIn(t *testing.T) {
	ctx := t.Context()
	path := filepath.Join(t.TempDir(), "backup.db")
	s := must(Open(ctx, path, task.DefaultPolicy()))(t)
	unused := must(s.Invitations.Create(ctx, Admin, InvitationDraft{Name: "lee", Role: "operator"}))(t)
	used := must(s.Invitations.Create(ctx, Admin, InvitationDraft{Name: "maya", Role: "operator"}))(t)
	browser := must(s.SignIns.ByInvitation(ctx, used.Code, ""))(t)
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}

	must(PrepareRestore(ctx, path, RestoreOptions{Journal: os.DevNull}))(t)
	s = must(Open(ctx, path, task.DefaultPolicy()))(t)
	defer s.Close()
	_, err := s.SignIns.ByInvitation(ctx, unused.Code, "")
	wantFault(t, err, fault.Unauthorized, "that invitation")
	_, err = s.SignIns.Identify(ctx, browser, access.Provider{})
	wantFault(t, err, fault.Unauthorized, "not signed in")
	_, err = s.Tokens.Create(ctx, Admin, "maya", "viewer", 0)
	wantFault(t, err, fault.Conflict, "is taken")
}
