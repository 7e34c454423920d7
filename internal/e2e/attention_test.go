package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wire"
)

// waitForItem waits until the attention list has exactly one item, of the given type, and returns it.
func (s *server) waitForItem(itemType health.Type) wire.Item {
	s.t.Helper()
	var items []wire.Item
	eventually(s.t, "the only item is of the type "+string(itemType), func() bool {
		items = andonJSON[[]wire.Item](s, "attention")
		return len(items) == 1 && items[0].Type == itemType
	})
	return items[0]
}

// wantOneNotice checks that the chat has had one message so far, and that the metric counts one item.
func (s *server) wantOneNotice(chat *fakeChat, words string) {
	s.t.Helper()
	if messages := chat.waitForMessages(s, "notify"); len(messages) != 1 || !strings.Contains(messages[0], words) {
		s.t.Errorf("the messages are %q", messages)
	}
	wantContains(s.t, s.getPage("/metrics"), "andon_attention_items 1\n")
}

func startServerWithChat(t *testing.T) (*server, *fakeChat) {
	s := startServer(t, fastConfig)
	chat := newFakeChat(t)
	s.andon("notify", chat.URL, "--format", "text")
	return s, chat
}

func TestARefusedConfigNeedsAPersonUntilItIsApplied(t *testing.T) {
	s, chat := startServerWithChat(t)
	s.writeConfig(fastConfig + "private_word: 1\n")
	noError(t, s.cmd.Process.Signal(syscall.SIGHUP))
	wantContains(t, s.waitForItem(health.Config).Detail, "private_word")
	s.wantRefused("private_word", "reload")
	s.wantOneNotice(chat, "config.yaml was refused")

	// The error may quote the file, which can hold secrets.
	wantNotContains(t, chat.waitForMessages(s, "notify")[0], "private_word")
	token := andonJSON[wire.Token](s, "token", "create", "guest", "--role", "viewer").Token
	for _, args := range [][]string{{"attention"}, {"diagnostics"}, {"events", "--stream", "system", "--json"}} {
		command := s.command(args...)
		command.Env = append(command.Env, "ANDON_TOKEN="+token)
		seen := string(must(command.Output())(t))
		wantContains(t, seen, "config.yaml was refused")
		wantNotContains(t, seen, "private_word")
	}

	s.writeConfig(fastConfig)
	s.andon("reload")
	wantContains(t, s.andon("attention"), "Nothing needs you")
}

func TestAFailedBackupNeedsAPersonUntilOneSucceeds(t *testing.T) {
	s, chat := startServerWithChat(t)
	s.andon("backup")
	folder := s.path(".andon/backups")
	noError(t, os.RemoveAll(folder))
	s.writeFile(".andon/backups", "a file in the folder's place")

	// The server tries as it starts, and a restart does not send the notice again.
	for range 2 {
		s.stopWith(syscall.SIGTERM)
		s.start()
		wantContains(t, s.waitForItem(health.Backups).Detail, "not a directory")
	}
	s.wantRefused("the daily backup failed", "backup")
	s.wantOneNotice(chat, "The daily backup failed")

	noError(t, os.Remove(folder))
	wantContains(t, s.andon("backup"), "daily-")
	wantContains(t, s.andon("attention"), "Nothing needs you")
}

func TestANearlyFullDiskNeedsAPersonUntilThereIsRoom(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	s := startServerOnDisk(t, disk, fastConfig)
	chat := newFakeChat(t)
	s.andon("notify", chat.URL, "--format", "text")
	s.andon("backup")
	filler := fillDisk(t, disk)
	noError(t, os.Truncate(filler, must(os.Stat(filler))(t).Size()-8<<20))

	wantContains(t, s.waitForItem(health.DiskSpace).Detail, "MiB free")
	s.wantOneNotice(chat, "The disk is nearly full")
	noError(t, os.Remove(filler))
	eventually(t, "the item is gone", func() bool { return strings.Contains(s.andon("attention"), "Nothing needs") })
}

func TestTheSuggestedCommandsReachOnlyWhatWasListed(t *testing.T) {
	s := startServer(t, fastConfig)
	fix := func(item wire.Item) []string { return strings.Fields(item.Fix)[1:] }

	id := s.createCard("agent", `[ "$ANDON_ATTEMPT" = 1 ] || { `+shellWaitFor("reworked")+`}; `+
		`andon worker request-review --summary Look`)
	approveFirst := fix(s.waitForItem(health.Review))
	s.andon("request-changes", id, "Again")
	s.wantRefused("nothing was done", approveFirst...)
	s.touch("reworked")
	s.waitForCard(id, task.Review, task.ReviewRequested, task.ReviewRequested)
	s.wantRefused("nothing was done", approveFirst...)
	s.andon(fix(s.waitForItem(health.Review))...)
	s.waitForCard(id, task.Done, task.ReviewRequested, task.ReviewRequested)

	s.createLooping("First", "no access")
	s.createLooping("Second", "no access")
	s.andon("pause")
	loop := s.waitForItem(health.Triage)
	s.wantRefused("note", "promote", loop.Key)
	wantContains(t, s.andon("promote", loop.Key, "It has access now"), "2 cards")
	wantContains(t, s.andon("attention"), "Nothing needs you")
}

func TestALinkToAnItemThatHasGoneSaysSo(t *testing.T) {
	s := startServer(t, fastConfig)
	s.andon("create", "Another idea", "--triage")
	id := andonJSON[wire.Task](s, "create", "An idea", "--triage").ID
	b := s.openBrowser(t)
	noteIsShown := elementJS("#missing-item") + ".checkVisibility()"
	link := "/attention#triage-" + string(id)

	b.open(link)
	s.andon("archive", string(id))
	b.waitForText("h1", "1 thing needs you")
	b.waitForExpr(noteIsShown, false)

	b.open("/profiles")
	b.open(link)
	b.waitForExpr(noteIsShown, true)
	b.waitForText("#missing-item", "no longer needs you")
}
