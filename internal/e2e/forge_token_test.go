package e2e

import "testing"

func TestNoPrefixPassesAForgesTokenOn(t *testing.T) {
	t.Parallel()
	s := newServer(t, t.TempDir(), fastConfig+`
  coder:
    command: [sh, -c, "env > ~/worker"]
    check: [sh, -c, "env > ~/check"]
    completion: exit
    pass_env: ["SHOP_*"]
  lander:
    command: [unused]
    land: pr
    forge: {url: "https://forge.invalid/api/v1/repos/acme/shop", token_env: SHOP_TOKEN}
receivers:
  archive: {command: [sh, -c, "env > ~/receiver"], pass_env: ["*"]}
`)
	t.Cleanup(s.cleanUp)
	s.env = append(s.env, "SHOP_TOKEN=made-up-0123456789", "SHOP_NAME=teahouse")
	s.start()
	s.andon("wait", s.createCard("coder", ""))
	s.andon("subscription", "add", "archive", "--streams", "orders", "--receiver", "archive")
	s.andon("subscription", "test", "archive")
	for _, program := range []string{"worker", "check", "receiver"} {
		wantContains(t, s.readFile(program), "SHOP_NAME=teahouse")
		wantNotContains(t, s.readFile(program), "SHOP_TOKEN")
	}
}
