// Command pack compiles the agent's Java source, and writes its jar. go generate runs it in package agent's folder.
//
// The jar's bytes depend only on the source and on javac's major version, so a test can compare them with the
// committed jar. The JDK's own jar tool would write its version into the manifest.
package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	jarName  = "pooltop-agent.jar"
	manifest = "Manifest-Version: 1.0\r\n" +
		"Agent-Class: pooltop.agent.Entry\r\n" +
		"Premain-Class: pooltop.agent.Entry\r\n\r\n"
)

var errWrongJavac = errors.New("the jar is built with javac 17, because each version writes other bytes")

func main() {
	jar, err := build("java")
	if err == nil {
		err = os.WriteFile(jarName, jar, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// build returns the jar of the source in a folder.
func build(sourceFolder string) ([]byte, error) {
	version, err := exec.Command("javac", "-version").CombinedOutput()
	if err != nil || !strings.Contains(string(version), "javac 17") {
		return nil, errors.Join(errWrongJavac, err)
	}
	classFolder, err := os.MkdirTemp("", "pooltop-classes")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(classFolder)
	if err := compile(sourceFolder, classFolder); err != nil {
		return nil, err
	}
	return pack(os.DirFS(classFolder))
}

func compile(sourceFolder, classFolder string) error {
	sources, err := filepath.Glob(filepath.Join(sourceFolder, "pooltop", "agent", "*.java"))
	if err != nil {
		return err
	}
	options := []string{
		"--release", "8", "-encoding", "UTF-8", "-d", classFolder,
		"-Xlint:all", "-Xdoclint:all/protected", "-Werror",
	}
	javac := exec.Command("javac", append(options, sources...)...) //nolint:gosec // the files are this repository's
	if output, err := javac.CombinedOutput(); err != nil {
		return fmt.Errorf("javac: %w\n%s", err, output)
	}
	return nil
}

// pack stores the manifest, and then the classes in the order of their names, uncompressed and with one date.
func pack(classes fs.FS) ([]byte, error) {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	if err := store(archive, "META-INF/MANIFEST.MF", []byte(manifest)); err != nil {
		return nil, err
	}
	names, err := fs.Glob(classes, "pooltop/agent/*.class")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		class, err := fs.ReadFile(classes, name)
		if err != nil {
			return nil, err
		}
		if err := store(archive, name, class); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return jar.Bytes(), err
}

func store(archive *zip.Writer, name string, content []byte) error {
	date := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: date})
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return err
}
