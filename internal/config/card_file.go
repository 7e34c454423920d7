package config

import (
	"errors"

	"andon/internal/task"
)

var errEmptyFile = errors.New("the file is empty")

// ParseCardFile parses a file that describes one card, which may lack its title. A relative path starts at folder.
func ParseCardFile(data []byte, folder string) (task.Draft, error) {
	var draft task.Draft
	var parents []string
	card := cardDecoder{folder: folder, once: true}.card(&draft, fields{
		"parents":         stringList(&parents),
		"idempotency_key": scalar(&draft.IdempotencyKey, parseString),
		"initial_status": scalar(&draft.Status, func(_, s string) (task.Status, error) {
			return task.ParseStatus(s)
		}),
	})
	root, err := decodeDocument(data, card)
	if err != nil {
		return task.Draft{}, err
	}
	if isEmpty(root) {
		return task.Draft{}, errEmptyFile
	}
	for _, parent := range parents {
		draft.Parents = append(draft.Parents, task.ParseID(parent))
	}
	return draft, nil
}

// ParsePlanFile parses a file that has only steps, or has them under the key steps, perhaps beside a summary.
func ParsePlanFile(data []byte) (summary string, steps []task.StepDraft, err error) {
	root, err := parseDocument(data)
	if err != nil {
		return "", nil, err
	}
	if isEmpty(root) {
		return "", nil, errEmptyFile
	}
	stepList := cardDecoder{once: true}.steps(&steps)
	if _, hasKey := findKey(root, "steps"); hasKey {
		err = section(fields{"summary": scalar(&summary, parseString), "steps": stepList}).decode("", root)
	} else {
		err = stepList.decode("steps", root)
	}
	return summary, steps, err
}
