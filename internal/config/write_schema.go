//go:build ignore

// This program writes the JSON Schema of config.yaml to docs/.
package main

import (
	"log"
	"os"
	"path/filepath"

	"andon/internal/config"
)

func main() {
	schema, err := config.Schema()
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join("..", "..", "docs", config.SchemaName), schema, 0o644); err != nil {
		log.Fatal(err)
	}
}
