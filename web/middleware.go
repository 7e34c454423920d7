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

const contentSecurityPolicy = "default-src 'self'; base-uri 'none'; form-action 'self'; " +
	"frame-ancestors 'none'; object-src 'none'"

func secureHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentSecurityPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// rejectCrossOrigin protects the forms from cross-site request forgery.
// The API needs no such protection, because it does not accept cookies.
func (s *server) rejectCrossOrigin(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		if err := protection.Check(r); err != nil && r.Header.Get("Origin") != s.host.URL() {
			return fault.New(fault.Forbidden, "another site sent this request; behind a proxy, set server.public_url")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// parseForm fills in r.Form and r.PostForm. It limits the size of every body except an upload, which has its own limit.
func (s *server) parseForm(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		if !api.IsUpload(r) {
			r.Body = http.MaxBytesReader(w, r.Body, int64(limit.Request))
		}
		err := r.ParseForm()
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return limit.Request.ExceededError("the form")
		}
		if err != nil {
			return fault.New(fault.Invalid, "the request cannot be read: %v", err)
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// requireSignIn adds the signed-in user to the request's context.
// Anyone else is sent to the sign-in page if they were opening a page, and otherwise gets an error.
func (s *server) requireSignIn(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		caller, err := s.signedInCaller(r)
		if fault.CodeOf(err) == fault.Unauthorized && r.Method == http.MethodGet && !isHTMX(r) {
			http.Redirect(w, r, "/login?next="+url.QueryEscape(r.URL.RequestURI()), http.StatusSeeOther)
			return nil
		}
		if err != nil {
			return err
		}
		next.ServeHTTP(w, r.WithContext(access.WithCaller(r.Context(), caller)))
		return nil
	})
}

// require returns a middleware that refuses a user whose role lacks the permission.
func (s *server) require(permission access.Permission) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return s.handle(func(w http.ResponseWriter, r *http.Request) error {
			if err := access.CallerOf(r.Context()).Check(permission); err != nil {
				return err
			}
			next.ServeHTTP(w, r)
			return nil
		})
	}
}
