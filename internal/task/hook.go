package task

// Hook is an entry in config.yaml that lets another program append events, with a shared secret in place of a token.
type Hook struct {
	// Stream is where its events go.
	Stream string
	Verify Verification
	// SecretEnv names the server's variable that holds the secret. No worker gets it.
	SecretEnv string
}

// Verification is the way in which a sender proves that it knows a hook's secret.
type Verification string

// The ways to verify a delivery.
const (
	VerifyGitHub   Verification = "github"   // The body is signed as GitHub, Gitea and Forgejo sign it.
	VerifyStandard Verification = "standard" // The id, the time and the body are signed, as Standard Webhooks says.
	VerifyToken    Verification = "token"    // The secret itself is sent, as a bearer token.
)

// Verifications lists every way to verify a delivery.
var Verifications = []Verification{VerifyGitHub, VerifyStandard, VerifyToken}
