package client

import "andon/internal/config"

// FindIn returns the server of a data folder, with its admin token, whatever the environment says.
func FindIn(home config.Home) (Server, error) {
	url, err := home.ServerURL()
	if err != nil {
		return Server{}, explainMissing(err, home)
	}
	token, err := home.AdminToken()
	if err != nil {
		return Server{}, explainMissing(err, home)
	}
	return Server{URL: url, Token: token}, nil
}
