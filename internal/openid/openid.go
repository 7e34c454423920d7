// Package openid signs people in through an OpenID Connect provider, with the authorization code flow.
// It keeps nothing between calls, so it holds no token, and the server starts while the provider is down.
package openid

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/text"
)

// timeout limits each request to the provider.
const timeout = 10 * time.Second

// Client is Andon as the provider knows it.
type Client struct {
	Provider    access.Provider
	ID          string
	Secret      string
	RedirectURL string
}

// Attempt is what ties the provider's answer to the browser that asked for it. That browser keeps it meanwhile.
type Attempt struct {
	Issuer   string
	State    string
	Nonce    string
	Verifier string
}

// Person is someone whom the provider has vouched for.
type Person struct {
	access.Identity
	Handle string
}

// Start returns a new attempt, and the address at the provider to which the browser must go.
func (c Client) Start(ctx context.Context) (Attempt, string, error) {
	_, config, err := c.discover(withTimeouts(ctx))
	if err != nil {
		return Attempt{}, "", err
	}
	a := Attempt{Issuer: c.Provider.Issuer, State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return a, config.AuthCodeURL(a.State, oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)), nil
}

// Finish exchanges the code with which the browser has come back, and returns whose it is.
func (c Client) Finish(ctx context.Context, a Attempt, code string) (Person, error) {
	if a.Issuer != c.Provider.Issuer {
		return Person{}, fault.New(fault.Unauthorized, "the provider was changed while you were signing in: try again")
	}
	ctx = withTimeouts(ctx)
	provider, config, err := c.discover(ctx)
	if err != nil {
		return Person{}, err
	}
	tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(a.Verifier))
	if err != nil {
		return Person{}, exchangeError(err)
	}
	subject, claims, err := c.verify(ctx, provider, tokens, a.Nonce)
	if err != nil {
		return Person{}, err
	}
	// Some providers leave the groups out of the ID token, and give them only when they are asked.
	if claims.Groups == nil && c.Provider.UsesGroups() && provider.UserInfoEndpoint() != "" {
		if err := claims.addUserInfo(ctx, provider, tokens, subject); err != nil {
			return Person{}, err
		}
	}
	return Person{
		Identity: access.Identity{Issuer: c.Provider.Issuer, Subject: subject, Groups: claims.Groups},
		Handle:   access.Handle(claims.PreferredUsername, claims.Nickname, claims.Name),
	}, nil
}

func withTimeouts(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Timeout: timeout})
}

func (c Client) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	provider, err := oidc.NewProvider(ctx, c.Provider.Issuer)
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return nil, nil, fault.New(fault.Unavailable,
			"the provider calls itself %s, and server.oidc.issuer must be exactly that",
			text.Quote(mismatch.Discovered))
	}
	if err != nil {
		return nil, nil, unreachable(err)
	}
	var metadata struct {
		Scopes []string `json:"scopes_supported"`
	}
	if err := provider.Claims(&metadata); err != nil {
		return nil, nil, unreachable(err)
	}
	scopes := []string{oidc.ScopeOpenID, oidc.ScopeProfile}
	// A provider may refuse a scope that it does not list. Groups are asked for even if no role needs them yet,
	// because Gitea keeps to the scopes of a person's first consent.
	if slices.Contains(metadata.Scopes, "groups") || (metadata.Scopes == nil && c.Provider.UsesGroups()) {
		scopes = append(scopes, "groups")
	}
	return provider, &oauth2.Config{
		ClientID:     c.ID,
		ClientSecret: c.Secret,
		Endpoint:     provider.Endpoint(),
		RedirectURL:  c.RedirectURL,
		Scopes:       scopes,
	}, nil
}
