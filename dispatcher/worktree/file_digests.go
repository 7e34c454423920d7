package worktree

import (
	"encoding/base64"
	"encoding/binary"
	"hash/fnv"
	"path/filepath"
)

// digestOf identifies the name and the version of a file in a worktree.
func digestOf(worktree, file string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(file + "\x00" + stampOf(filepath.Join(worktree, file))))
	return hash.Sum64()
}

// digests are stored as one string, because a folder such as node_modules has tens of thousands of files.
type digests []uint64

func (d digests) MarshalText() ([]byte, error) {
	packed, err := binary.Append(nil, binary.BigEndian, []uint64(d))
	return base64.StdEncoding.AppendEncode(nil, packed), err
}

func (d *digests) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	*d = make(digests, len(packed)/8)
	_, err = binary.Decode(packed, binary.BigEndian, []uint64(*d))
	return err
}
