package health

import (
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
)

func TestTheFixOfALimitOrASettingIsACommandThatIsNotRefused(t *testing.T) {
	dear := task.Task{ID: "t_a", State: task.State{Status: task.Blocked}}
	atLimit := Incident{Oldest: dear, Count: 1, RaisedCostLimit: 750 * task.Cent}
	for want, item := range map[string]Item{
		"andon unblock t_a --max-cost-usd 7.5": atLimit.Item(),
		"andon reload":                         HaltedProfile{Guard: task.Guard{Halt: task.HaltBudget}}.Item(),
		"andon reload  #":                      HaltedProfile{Guard: task.Guard{Halt: task.HaltSandbox}}.Item(),
		"andon profiles resume":                HaltedProfile{Guard: task.Guard{Halt: task.HaltFuse}}.Item(),
	} {
		if !strings.HasPrefix(item.Fix, want) {
			t.Errorf("the fix is %q, want %q", item.Fix, want)
		}
	}
}

func TestProblemsComeWorstFirstEachWithItsFix(t *testing.T) {
	now := time.Unix(1e9, 0)
	card := func(id task.ID, status task.Status) task.Task {
		return task.Task{ID: id, State: task.State{Status: status}}
	}
	s := Snapshot{Now: now, Policy: task.DefaultPolicy(), Dispatcher: DispatcherStatus{BusyFor: time.Second}}
	s.OpenRuns = []task.Run{
		{TaskID: "t_alive", StartedAt: now.Add(-9 * time.Hour), HeartbeatAt: now.Add(-time.Minute)},
	}
	if report := Diagnose(s); !report.Healthy() {
		t.Fatalf("a healthy board has the problems %v", report.Problems)
	}

	s.OpenRuns = append(s.OpenRuns, task.Run{TaskID: "t_silent", StartedAt: now.Add(-time.Hour)})
	s.Unassigned = []task.Task{card("t_nobody", task.Ready)}
	s.AbandonedLinks = []AbandonedLink{{Child: "t_child", Parent: "t_parent"}}
	s.AbandonedParents = []AbandonedParent{{Task: card("t_parent", task.Archived), Count: 1}}
	s.Server = []ServerProblem{{Type: Backups}, {Type: Config}, {Type: DiskSpace}}
	s.Triage = []Incident{{Oldest: card("t_loop", task.Triage), Count: 1}}
	s.Incidents = []Incident{{Oldest: card("t_a", task.Blocked), Count: 1}}
	s.WriteError = "disk full"
	s.Dispatcher.BusyFor = time.Minute
	var got []string
	for _, p := range Diagnose(s).Problems {
		got = append(got, string(p.Severity)+" "+string(p.Kind)+": "+p.Fix)
	}
	want := []string{
		"critical store_unwritable: df -h",
		"critical dispatcher_stalled: andon serve",
		"error config_refused: andon reload  # after fixing the file",
		"error blocked: andon unblock t_a",
		"error triage: andon promote t_loop 'what has changed'",
		"warning backup_failed: andon backup",
		"warning low_disk: andon gc  # or free some space in another way",
		"warning unassigned: andon assign t_nobody PROFILE",
		"warning silent_run: andon reclaim t_silent",
		"warning archived_parent: andon unlink t_parent t_child",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	var besides []ProblemKind
	for _, p := range Diagnose(s).BesidesAttention() {
		besides = append(besides, p.Kind)
	}
	if !slices.Equal(besides, []ProblemKind{StoreUnwritable, DispatcherStalled, Unassigned, SilentRun}) {
		t.Errorf("besides the attention list there are %q", besides)
	}
}

func TestADiskThatHoversAtTheLimitStaysLow(t *testing.T) {
	const gib = 1 << 30
	for _, c := range []struct {
		disk   Disk
		wasLow bool
		want   string
	}{
		{Disk{}, false, ""},
		{Disk{Free: gib, Total: 100 * gib}, false, ""},
		{Disk{Free: gib / 2, Total: 4 * gib}, false, ""},
		{Disk{Free: gib / 2, Total: 100 * gib}, false, "the data folder's disk has 512 MiB free"},
		{Disk{Free: gib, Total: 100 * gib}, true, "the data folder's disk has 1,024 MiB free"},
		{Disk{Free: 2 * gib, Total: 100 * gib}, true, ""},
	} {
		if got := c.disk.Shortage(c.wasLow); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

func TestTheFixForAFullDiskIsNotARestart(t *testing.T) {
	for name, c := range map[string]struct {
		writeError string
		diskFull   bool
		fix        string
	}{
		"the database is full":     {"disk full", false, "df -h"},
		"a run's files do not fit": {"", true, "df -h"},
		"anything else":            {"", false, "andon serve"},
	} {
		outages := Outages(c.writeError, DispatcherStatus{StepError: "a step keeps failing", DiskFull: c.diskFull})
		last := outages[len(outages)-1]
		mentionsRestart := strings.Contains(last.Detail, "restart")
		if last.Kind != DispatcherStalled || last.Fix != c.fix || mentionsRestart != (c.fix == "andon serve") {
			t.Errorf("%s: got %+v", name, last)
		}
	}
}

func TestADatabaseOnANetworkFileSystemIsAProblem(t *testing.T) {
	s := Snapshot{Policy: task.DefaultPolicy()}
	s.Policy.NetworkFileSystem = "nfs4"
	problems := Diagnose(s).BesidesAttention()
	if len(problems) != 1 || problems[0].Kind != NetworkFileSystem || !strings.Contains(problems[0].Detail, "nfs4") {
		t.Errorf("the problems are %v", problems)
	}
}
