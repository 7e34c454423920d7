// Package access says who a caller is, and what their role lets them do.
package access

import (
	"context"
	"slices"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Role decides what a caller may do.
type Role string

// The roles of a caller.
const (
	Viewer    Role = "viewer"    // A viewer may only read.
	Emitter   Role = "emitter"   // An emitter may only append events.
	Responder Role = "responder" // A responder may read, comment, and deal with what needs a person.
	Operator  Role = "operator"  // An operator may do everything.
)

// Roles lists every role.
var Roles = []Role{Viewer, Emitter, Responder, Operator}

// SignInRoles lists the roles that may use the dashboard. Each may do all that the ones before it may.
var SignInRoles = []Role{Viewer, Responder, Operator}

// ParseRole parses a role, ignoring letter case.
func ParseRole(s string) (Role, error) {
	return limit.OneOf("role", s, Roles)
}

// Permission is what a request requires of its caller. Its value completes "may not" in an error message.
type Permission string

// The permissions that a request can require.
const (
	Read    Permission = "read"
	Emit    Permission = "append events"
	Respond Permission = "change anything"
	Operate Permission = "do this"
)

var permissions = map[Role][]Permission{
	Viewer:    {Read},
	Emitter:   {Emit},
	Responder: {Read, Respond},
	Operator:  {Read, Emit, Respond, Operate},
}

// Caller is a named token, or a person who is signed in. Events record the name as their actor.
type Caller struct {
	Name string
	Role Role
}

// May reports whether the caller's role has the permission.
func (c Caller) May(p Permission) bool {
	return slices.Contains(permissions[c.Role], p)
}

// Check returns an error if the caller's role lacks the permission.
func (c Caller) Check(required Permission) error {
	if c.May(required) {
		return nil
	}
	return fault.New(fault.Forbidden, "%s has the role %s, which may not %s: ask an operator", c.Name, c.Role, required)
}

type callerKey struct{}

// WithCaller returns a context that carries the caller.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns the caller in ctx. For the server's own work, that is the zero value.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// May reports whether the caller in ctx has the permission.
func May(ctx context.Context, p Permission) bool {
	return CallerOf(ctx).May(p)
}
