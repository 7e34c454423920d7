package fault

// HTTPStatus returns the HTTP status with which both the dashboard and the API report the code.
func (c Code) HTTPStatus() int {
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
