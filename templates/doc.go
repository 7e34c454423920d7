// Package templates holds the markup of the pages, as templ components over domain types.
// After editing a .templ file, run `go generate ./templates`.
package templates

//go:generate go tool templ generate
