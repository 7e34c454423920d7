package dispatcher

import (
	"os"
	"strings"
)

var mountEscapes = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

// mountPoints lists the paths at which something is mounted.
// Comparing device numbers would not do, because a bind mount can have the same one as its surroundings.
func mountPoints() ([]string, error) {
	table, err := os.ReadFile("/proc/self/mountinfo")
	if err != nil {
		return nil, err
	}
	var paths []string
	for line := range strings.Lines(string(table)) {
		if fields := strings.Split(line, " "); len(fields) > 4 {
			paths = append(paths, mountEscapes.Replace(fields[4]))
		}
	}
	return paths, nil
}
