// Command bench measures Andon against its targets. Each speed is a ratio whose two sides
// are measured in the same run, on the same disk, with synchronous=FULL.
//
//	go run -C bench . [-only NAME,...] [-cards N]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
)

// bench is one run of the whole table.
type bench struct {
	dir      string
	binary   string
	cards    int
	peakRSS  int // of any server, in bytes
	peakWork string
	work     string
	missed   int
	servers  []*server
}

func main() {
	if len(os.Args) == 4 && os.Args[1] == bareLoopVerb {
		fmt.Print(bareLoop(os.Args[2], os.Args[3]))
		return
	}
	b := &bench{}
	parts := map[string]func(){
		"lifecycles": b.lifecycles, "starts": b.starts, "scale": b.scale, "delivery": b.delivery, "isolation": b.isolation, "idle": b.idle,
	}
	only := flag.String("only", "lifecycles,starts,scale,delivery,isolation,idle", "the `parts` to run")
	profile := flag.String("cpuprofile", "", "write this process's CPU profile to a `file`; it covers the store in lifecycles")
	flag.IntVar(&b.cards, "cards", 1_000_000, "the size of the large board")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	if i := slices.IndexFunc(chosen, func(name string) bool { return parts[name] == nil }); i >= 0 {
		log.Fatalf("there is no part %q: -help names them", chosen[i])
	}
	b.dir = must(os.MkdirTemp("", "andon-bench-"))
	defer b.cleanUp()
	b.binary = filepath.Join(b.dir, "andon")
	if out, err := exec.Command("go", "build", "-C", "..", "-o", b.binary, ".").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}

	fmt.Printf("%s, %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| Work | Measured | Against | Ratio | Target | |\n|---|---|---|---|---|---|")
	for _, b.work = range chosen {
		parts[b.work]()
	}
	if b.peakRSS > 0 {
		b.limit("Server memory at its highest, in "+b.peakWork, float64(b.peakRSS)/1e6, 150, "MB")
	}
	fmt.Printf("\nTargets missed: %d\n", b.missed)
}

func (b *bench) cleanUp() {
	for _, s := range b.servers {
		s.stop()
	}
	check(os.RemoveAll(b.dir))
}

// target is a bound on a ratio. The zero value is none.
type target struct{ least, most float64 }

func (b *bench) row(work, measured, against string, ratio float64, t target) {
	bound, holds := "", true
	if t.least > 0 {
		bound, holds = fmt.Sprintf("≥ %g×", t.least), ratio >= t.least
	} else if t.most > 0 {
		bound, holds = fmt.Sprintf("≤ %g×", t.most), ratio <= t.most
	}
	fmt.Printf("| %s | %s | %s | %.2f× | %s | %s |\n", work, measured, against, ratio, bound, b.verdict(holds))
}

func (b *bench) limit(work string, measured, most float64, unit string) {
	fmt.Printf("| %s | %.0f %s | | | ≤ %g %[3]s | %[5]s |\n", work, measured, unit, most, b.verdict(measured <= most))
}

func (b *bench) verdict(holds bool) string {
	if holds {
		return ""
	}
	b.missed++
	return "**missed**"
}

// A benchmark that meets an error has nothing true to report, so it ends.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
