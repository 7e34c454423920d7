package wire

import "andon/internal/health"

// CheckupRequest asks what a card will need.
type CheckupRequest struct {
	Profile string `json:"profile,omitempty" doc:"The profile to check. By default, all of them."`
}

// Checkup says whether a card has what it will need.
type Checkup struct {
	OK        bool          `json:"ok" doc:"true if no finding is a problem."`
	ByServer  bool          `json:"by_server" doc:"false if andon doctor checked in its own process."`
	CheckedAt Unix          `json:"checked_at"`
	Findings  []CheckResult `json:"findings"`
}

// CheckResult is the result of one check.
type CheckResult struct {
	Profile *string              `json:"profile" doc:"null for a finding about the server as a whole."`
	Subject string               `json:"subject" example:"program"`
	Status  health.FindingStatus `json:"status" enum:"ok,warning,problem"`
	Summary string               `json:"summary"`
	Fix     *string              `json:"fix" doc:"A sentence or a command. null if the status is ok."`
	Detail  *string              `json:"detail" doc:"A quote from config.yaml or a program. Only operators get it."`
}

// FromCheckup converts a checkup.
func FromCheckup(c health.Checkup, byServer bool) Checkup {
	return Checkup{
		OK:        c.Count(health.FoundProblem) == 0,
		ByServer:  byServer,
		CheckedAt: Unix(c.At.Unix()),
		Findings: ConvertAll(c.Findings, func(f health.Finding) CheckResult {
			return CheckResult{
				Profile: OrNull(f.Profile),
				Subject: f.Subject,
				Status:  f.Status,
				Summary: f.Summary,
				Fix:     OrNull(f.Fix),
				Detail:  OrNull(f.Detail),
			}
		}),
	}
}
