package forge

import (
	"context"
	"net/http"
	"net/url"
)

// CheckAccess returns an error if the repository would refuse the token's pull request, as far as reading can tell.
// It returns the repository's name, as OWNER/REPO.
func (c *Client) CheckAccess(ctx context.Context) (string, error) {
	var repository struct {
		FullName    string `json:"full_name"`
		Owner       struct{ Login string }
		Archived    bool
		Permissions struct{ Push *bool }
	}
	if _, err := c.call(ctx, request{method: http.MethodGet}, &repository); err != nil {
		return "", err
	}
	switch mayPush := repository.Permissions.Push; {
	case repository.Owner.Login == "":
		return "", c.notAForge()
	case repository.Archived:
		return "", c.refusal("%s is archived: unarchive it, or correct the forge's url", c.forge.URL)
	case mayPush != nil && !*mayPush:
		return "", c.refusal("the token in %s may not push to %s: give its user write access to that repository",
			c.forge.TokenEnv, c.forge.URL)
	}
	_, err := c.call(ctx, listRequest(url.Values{"state": {"open"}}, 1, 1), &[]pullReply{})
	return c.quote(repository.FullName), err
}
