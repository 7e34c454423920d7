package web

import "testing"

func TestTheSchedulesThatNeedAPersonComeFirst(t *testing.T) {
	newTroubledFixture(t).send("GET /schedules", "").wantRows("schedule", "mirror", "orders-etl", "backup")
}

func TestAScheduleLinksToNoEmptyList(t *testing.T) {
	f := newTroubledFixture(t)
	f.send("GET /schedules/backup", "").want(200, "No history yet").wantNone("?schedule=")
	f.send("GET /schedules/orders-etl?before=1", "").want(200, "Show the latest").wantNone("No history yet")
}
