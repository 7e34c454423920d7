package stream

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"andon/internal/fault"
)

func TestEachReplacedSecretSignsForItsOwnDay(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure).do(RotateSecret("whsec_second"))
	sub.now = epoch.Add(time.Hour)
	sub.do(RotateSecret("whsec_third"))
	for after, want := range map[time.Duration][]string{
		23 * time.Hour: {"whsec_third", "whsec_second", "whsec_first"},
		24 * time.Hour: {"whsec_third", "whsec_second"},
		25 * time.Hour: {"whsec_third"},
	} {
		if got := sub.SigningSecrets(epoch.Add(after)); !slices.Equal(got, want) {
			t.Errorf("after %s, %v sign", after, got)
		}
	}
}

func TestARotationIsRefusedRatherThanDropASecretThatStillSigns(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure)
	for i := range maxOldSecrets {
		sub.do(RotateSecret(fmt.Sprint("whsec_", i)))
		sub.now = sub.now.Add(time.Hour)
	}
	wantError(t, sub.try(RotateSecret("whsec_last")), fault.Conflict, "when the oldest expires, in 14 h")

	sub.now = epoch.Add(rotationOverlap)
	sub.do(RotateSecret("whsec_last"))
	got := sub.SigningSecrets(sub.now)
	if len(sub.OldSecrets) != maxOldSecrets || got[0] != "whsec_last" || got[maxOldSecrets] != "whsec_0" {
		t.Errorf("%v sign, and %d old secrets are stored", got, len(sub.OldSecrets))
	}
}
