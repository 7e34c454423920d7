package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"andon/internal/proc"
	"andon/internal/text"
)

const probeTimeout = 10 * time.Second

// Find returns the path of bubblewrap on this process's PATH, or "" if it is not installed.
func Find() string {
	path, _ := proc.LookPath("bwrap", os.Environ()) // Probe explains an empty path.
	return path
}

// Probe starts an empty sandbox with the bubblewrap that [Find] has returned.
// Its error says why this machine cannot run one, and how to change that.
func Probe(bubblewrap string) error {
	if runtime.GOOS != "linux" {
		return errors.New("the sandbox needs Linux: run Andon in a Linux virtual machine, or set sandbox: off")
	}
	if !exists(bubblewrap) {
		return errors.New("bubblewrap is not installed: install it, for example with `apt install bubblewrap`, " +
			"so that bwrap is on the server's PATH")
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, bubblewrap, append(isolationArgs(), "/bin/sh", "-c", ":")...)
	cmd.Env = []string{}
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	complaint := cmp.Or(text.SingleLine(strings.TrimSpace(string(output))), err.Error())
	return fmt.Errorf("bubblewrap cannot start (%s): %s", complaint, advise(os.DirFS("/")))
}
