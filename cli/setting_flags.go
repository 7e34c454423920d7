package cli

import (
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"andon/internal/cardspec"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
)

// isNone reports whether a value is the word that clears a setting.
func isNone(s string) bool {
	return strings.EqualFold(s, "none")
}

// addSettingFlags adds a flag for each of a card's settings but its title. Each flag that is given fills in the patch.
func addSettingFlags(cmd *cobra.Command, patch wire.TaskPatch) {
	for _, setting := range cardspec.Settings {
		if setting.Name != cardspec.Title.Name {
			addSettingFlag(cmd, setting, patch)
		}
	}
	cmd.Flags().Func("body-file", "read the body from a `file`, or from stdin with -", func(path string) error {
		body, err := readBody(path)
		if err != nil {
			return err
		}
		patch.Set(cardspec.Body, task.Settings{Body: body})
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("body", "body-file")
}

func addSettingFlag(cmd *cobra.Command, setting cardspec.Setting, patch wire.TaskPatch) {
	set := func(value string) error {
		var settings task.Settings
		if setting.FreeText() || !isNone(value) {
			// If the working folder is gone, a relative path is refused and every other value still works.
			folder, _ := os.Getwd()
			typed := cardspec.Typed{Text: value, Field: "the value", Folder: folder}
			if err := setting.Parse(&settings, typed); err != nil {
				return err
			}
		}
		patch.Set(setting, settings)
		return nil
	}
	if setting.Control == cardspec.Checkbox {
		cmd.Flags().BoolFunc(setting.Flag(), setting.Usage, set)
	} else {
		cmd.Flags().Func(setting.Flag(), setting.Usage, set)
	}
}

// readBody reads a text file as editors save it. Of a huge file it reads only enough for the server to refuse it.
func readBody(path string) (string, error) {
	file, err := openOrStdin(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	// A body within the limit may be twice as long in a file with CRLF line ends.
	const longest = 2 * int(limit.Body)
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, int64(longest+utf8.UTFMax)))
	if err != nil {
		return "", err
	}
	if len(data) <= longest && !utf8.Valid(data) {
		return "", errors.New("it is not UTF-8 text: save it as UTF-8")
	}
	return string(data), nil
}
