package folder

import (
	"testing"

	"andon/internal/config"
)

func TestOnlyANewBoardIsGivenARetention(t *testing.T) {
	for home, isNew := range map[config.Home]bool{config.Home(t.TempDir()): true, usedHome(t, oldWork): false} {
		_, err := Init(home)
		check(t, err)
		c, err := home.Load()
		check(t, err)
		if (c.Policy.Retention > 0) != isNew {
			t.Errorf("where new is %v, the retention is %v", isNew, c.Policy.Retention)
		}
	}
}
