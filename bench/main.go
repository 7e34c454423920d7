// Command bench measures Andon against its targets. Each speed is reported as a ratio to a baseline.
// Both are measured in the same benchmark run, on the same disk, with SQLite's synchronous=FULL.
//
//	go run -C bench . [-only NAME,...] [-cards N]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"strings"
)

// ctx is the context of every call that is never cancelled.
var ctx = context.Background()

// cardTitle is the title of every card that the benchmarks create.
const cardTitle = "Rebuild the search index"

// bench holds the state of one benchmark run.
type bench struct {
	// dir is a temporary folder for the binary, the data folders and the databases.
	dir    string
	binary string
	// largeBoardCards is the number of cards on the large board of the scale part.
	largeBoardCards int
	// currentPart is the name of the part that is running.
	currentPart string
	servers     []*server
	// peakMemory is the most resident memory, in bytes, that any server has used. It was reached in peakMemoryPart.
	peakMemory     int
	peakMemoryPart string
	missedTargets  int
}

var parts = map[string]func(*bench){
	"lifecycles": (*bench).lifecycles,
	"starts":     (*bench).starts,
	"scale":      (*bench).scale,
	"pipelines":  (*bench).pipelines,
	"delivery":   (*bench).delivery,
	"isolation":  (*bench).isolation,
	"idle":       (*bench).idle,
}

func main() {
	if len(os.Args) == 4 && os.Args[1] == bareLoopVerb {
		fmt.Print(bareLoop(os.Args[2], os.Args[3]))
		return
	}
	only := flag.String("only", "lifecycles,starts,scale,pipelines,delivery,isolation,idle", "the `parts` to run")
	profile := flag.String("cpuprofile", "",
		"write this process's CPU profile to a `file`; it covers the store in lifecycles")
	cards := flag.Int("cards", 1_000_000, "the size of the large board")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if parts[name] == nil {
			log.Fatalf("there is no part %q: -help lists them", name)
		}
	}

	b := &bench{dir: must(os.MkdirTemp("", "andon-bench-")), largeBoardCards: *cards}
	defer b.cleanUp()
	b.buildBinary()
	if *profile != "" {
		file := must(os.Create(*profile))
		check(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}

	printHeader()
	for _, name := range chosen {
		b.currentPart = name
		parts[name](b)
	}
	if b.peakMemory > 0 {
		work := fmt.Sprintf("Peak server memory, reached in the `%s` part", b.peakMemoryPart)
		b.reportAbsolute(work, float64(b.peakMemory)/1e6, 150, "MB")
	}
	fmt.Printf("\nTargets missed: %d\n", b.missedTargets)
}

func (b *bench) buildBinary() {
	b.binary = filepath.Join(b.dir, "andon")
	output, err := exec.Command("go", "build", "-C", "..", "-o", b.binary, ".").CombinedOutput()
	if err != nil {
		log.Panicf("%v\n%s", err, output)
	}
}

func (b *bench) cleanUp() {
	for _, s := range b.servers {
		s.stop()
	}
	check(os.RemoveAll(b.dir))
}

// check panics on an error, because any figure that is measured after one would be meaningless.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// must returns a value, or panics on its error.
func must[T any](value T, err error) T {
	check(err)
	return value
}
