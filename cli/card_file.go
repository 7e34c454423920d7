package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"

	"andon/internal/config"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// readCardFile reads the file of `andon create --file`. As in a flag, a relative path starts at the working folder.
func readCardFile(path string) (task.Draft, error) {
	data, err := readWithinLimit(path)
	if err != nil {
		return task.Draft{}, err
	}
	folder, _ := os.Getwd() // If it is gone, a relative path is refused.
	draft, err := config.ParseCardFile(data, folder)
	if err != nil {
		return task.Draft{}, fmt.Errorf("%s: %w", fileName(path), err)
	}
	return draft, nil
}

// overlay returns a file's card with what the command line says in place of what the file does.
func overlay(file, flags wire.NewTask) wire.NewTask {
	maps.Copy(file.Settings, flags.Settings)
	file.Parents = append(file.Parents, flags.Parents...)
	file.IdempotencyKey = cmp.Or(flags.IdempotencyKey, file.IdempotencyKey)
	if flags.Triage || flags.InitialStatus != "" {
		file.Triage, file.InitialStatus = flags.Triage, flags.InitialStatus
	}
	return file
}

// readPlanFile reads the file of `andon worker plan --file`, and gives the plan a summary if it has none.
func readPlanFile(path string) (wire.WorkerPlan, error) {
	data, err := readWithinLimit(path)
	if err != nil {
		return wire.WorkerPlan{}, err
	}
	summary, steps, err := config.ParsePlanFile(data)
	if err != nil {
		return wire.WorkerPlan{}, fmt.Errorf("%s: %w", fileName(path), err)
	}
	summary = cmp.Or(summary, "A plan of "+text.Count(len(steps), "step"))
	return wire.WorkerPlan{Summary: summary, Steps: wire.FromStepDrafts(steps)}, nil
}

// readWithinLimit reads a file that is to be sent in one request.
func readWithinLimit(path string) ([]byte, error) {
	file, err := openOrStdin(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit.Request)+1))
	if len(data) > int(limit.Request) {
		return nil, limit.Request.ExceededError(fileName(path))
	}
	return data, err
}

func openOrStdin(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(path)
}

func fileName(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}
