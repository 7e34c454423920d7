package worktree

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
)

// blobID returns the id, of the length that a repository uses, which git gives a file's bytes if no filter applies.
// It returns "" for a file that is not regular, cannot be read, or is too large to commit.
func blobID(path string, length int) string {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	digest := sha1.New()
	if length == hex.EncodedLen(sha256.Size) {
		digest = sha256.New()
	}
	fmt.Fprintf(digest, "blob %d\x00", info.Size())
	if _, err := io.Copy(digest, file); err != nil {
		return ""
	}
	return hex.EncodeToString(digest.Sum(nil))
}
