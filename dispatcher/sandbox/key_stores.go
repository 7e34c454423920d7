package sandbox

import (
	"cmp"
	"path/filepath"
	"slices"

	"andon/internal/proc"
)

// These are where programs usually keep keys, tokens and passwords, and where people type them by mistake.
var (
	keysInHome = []string{
		".andon", ".ssh", ".gnupg", ".netrc", ".git-credentials", ".git-credential-cache", ".password-store", ".pki",
		".aws", ".azure", ".oci", ".kube", ".docker", ".boto", ".s3cfg", ".vault-token", ".pulumi/credentials.json",
		".terraformrc", ".terraform.d/credentials.tfrc.json", ".pgpass", ".my.cnf", ".1password", ".Xauthority",
		".npmrc", ".pypirc", ".gem/credentials", ".cargo/credentials", ".cargo/credentials.toml",
		".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".cache/git/credential",
		".local/share/keyrings", ".local/share/kwalletd", ".local/share/gopass", ".local/share/opencode",
		".copilot", ".cursor", ".hermes", ".mozilla", ".thunderbird",
		".bash_history", ".zsh_history", ".local/share/fish/fish_history",
	}
	keysInConfig = []string{
		"git/credentials", "gh", "hub", "glab-cli", "tea", "gcloud", "doctl", "rclone", "containers/auth.json",
		"sops", "op", "1Password", "Bitwarden", "Bitwarden CLI", "github-copilot", "anthropic",
		"google-chrome", "chromium", "BraveSoftware", "microsoft-edge", "mozilla",
	}
	// keyVariables move one of the stores, or name the socket of a program that holds keys or starts others.
	keyVariables = []string{
		"GNUPGHOME", "NETRC", "PASSWORD_STORE_DIR", "GH_CONFIG_DIR", "DOCKER_CONFIG", "KUBECONFIG", "CLOUDSDK_CONFIG",
		"AZURE_CONFIG_DIR", "AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS",
		"SSH_AUTH_SOCK", "XDG_RUNTIME_DIR",
	}
	// keysOfSystem matter if the server runs as root.
	keysOfSystem = []string{"/etc/shadow", "/etc/gshadow", "/etc/ssl/private", "/etc/munge"}
)

// KeyStores returns the paths at which a user with these variables may have keys. Few of them exist.
func KeyStores(env []string) []string {
	home := proc.Getenv(env, "HOME")
	config := cmp.Or(proc.Getenv(env, "XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	paths, _ := filepath.Glob("/etc/ssh/ssh_host_*_key") // The pattern is valid.
	paths = append(paths, keysOfSystem...)
	for _, name := range keysInHome {
		paths = append(paths, filepath.Join(home, name))
	}
	for _, name := range keysInConfig {
		paths = append(paths, filepath.Join(config, name))
	}
	for _, name := range keyVariables {
		paths = append(paths, filepath.SplitList(proc.Getenv(env, name))...)
	}
	if cargo := proc.Getenv(env, "CARGO_HOME"); cargo != "" {
		paths = append(paths, filepath.Join(cargo, "credentials"), filepath.Join(cargo, "credentials.toml"))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}
