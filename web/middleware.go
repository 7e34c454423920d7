package web

import (
	"errors"
	"net/http"
	"net/url"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/limit"
	"andon/web/api"
)

func secureHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// refuseCrossSite guards the writes that a cookie lets in. The API takes no cookies.
func (s *site) refuseCrossSite(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		if err := protection.Check(r); err != nil && r.Header.Get("Origin") != s.host.URL() {
			return fault.New(fault.Forbidden, "another site sent this request; behind a proxy, set server.public_url")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

func (s *site) readForm(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		if !api.IsUpload(r) {
			r.Body = http.MaxBytesReader(w, r.Body, int64(limit.Request))
		}
		if err := r.ParseForm(); err != nil {
			if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
				return limit.Request.Exceeded("the form")
			}
			return fault.New(fault.Invalid, "the request cannot be read: %v", err)
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

func (s *site) requireSignIn(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		caller, err := s.store.Tokens.SignedIn(r.Context(), s.signInSecret(r))
		switch {
		case err == nil:
			next.ServeHTTP(w, r.WithContext(access.WithCaller(r.Context(), caller)))
		case fault.CodeOf(err) == fault.Unauthorized && r.Method == http.MethodGet && !fromHTMX(r):
			http.Redirect(w, r, "/login?next="+url.QueryEscape(r.URL.RequestURI()), http.StatusSeeOther)
			return nil
		}
		return err
	})
}

// operatorsOnly guards every page that changes something, or is a form that would.
func (s *site) operatorsOnly(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		err := access.CallerOf(r.Context()).Check(access.Operate)
		if err == nil {
			next.ServeHTTP(w, r)
		}
		return err
	})
}
