package wire

import (
	"encoding/json"
	"testing"

	"andon/internal/cardspec"
	"andon/internal/task"
)

func TestATaskReturnsEverySettingThatARequestCanGive(t *testing.T) {
	data, err := json.Marshal(FromCard(task.Card{}))
	if err != nil {
		t.Fatal(err)
	}
	var returned map[string]json.RawMessage
	if err := json.Unmarshal(data, &returned); err != nil {
		t.Fatal(err)
	}
	for _, property := range cardspec.Properties {
		if _, ok := returned[property.Name]; !ok {
			t.Errorf("a Task has no key %s", property.Name)
		}
	}
}
