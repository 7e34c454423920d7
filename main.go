// Andon runs agents and scripts as cards on a durable board.
package main

import (
	"os"

	"andon/cli"
)

func main() {
	os.Exit(cli.Main())
}
