package fault

// Status is the HTTP status that both the pages and the API answer with.
func (c Code) Status() int {
	return [...]int{
		Internal:     500,
		Invalid:      422,
		TooLarge:     413,
		NotFound:     404,
		Conflict:     409,
		Unauthorized: 401,
		Forbidden:    403,
		Unavailable:  503,
	}[c]
}
