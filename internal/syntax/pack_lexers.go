//go:build ignore

// This program writes lexers.zip, which holds chroma's XML lexers, its lexer for Go, and its licence.
package main

import (
	"archive/zip"
	"bytes"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

func main() {
	module := must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/alecthomas/chroma/v2").Output())
	root := strings.TrimSpace(string(module))
	paths := must(filepath.Glob(filepath.Join(root, "lexers", "embedded", "*.xml")))

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, path := range append(paths, filepath.Join(root, "COPYING")) {
		file := must(archive.Create(filepath.Base(path)))
		must(file.Write(must(os.ReadFile(path))))
	}
	file := must(archive.Create("go.xml"))
	must(file.Write(must(chroma.Marshal(storableGo()))))
	if err := archive.Close(); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("lexers.zip", packed.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

// storableGo returns the lexer for Go without the one rule that XML cannot hold, which finds templates in raw strings.
func storableGo() *chroma.RegexLexer {
	rules := lexers.Go.(*chroma.RegexLexer).MustRules().Clone()
	for i, rule := range rules["root"] {
		if strings.HasPrefix(rule.Pattern, "(`)") {
			rules["root"][i].Type = chroma.LiteralString
		}
	}
	return chroma.MustNewLexer(lexers.Go.Config(), func() chroma.Rules { return rules })
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
