package client

import "net/http"

// slowClient has no deadline: the work of a slow request grows with the board, and a person can interrupt it.
var slowClient = &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment}, CheckRedirect: httpClient.CheckRedirect}

func (r Request) carrier() *http.Client {
	if r.Slow {
		return slowClient
	}
	return httpClient
}
