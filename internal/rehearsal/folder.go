package rehearsal

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// backendRecord, in the data folder, is where "terraform init" keeps the back end.
const backendRecord = "terraform.tfstate"

// written matches what Terraform may write in the root module's folder.
var written = regexp.MustCompile(`(?i)^(\.?terraform\.tfstate.*|errored\.tfstate|crash.*\.log)$`)

// folder is the copy of a root module. What Terraform only reads is linked, as are the
// neighbours of every folder above, so that paths such as ../modules lead where they did.
type folder struct {
	path string
	// data stands in for .terraform.
	data string
}

// makePrivateFolder returns the absolute path of a folder that only its owner can enter.
func makePrivateFolder() (string, error) {
	temporary, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(temporary, "ovsim-")
}

func copyFolder(original, data, private string) (folder, error) {
	original, err := filepath.Abs(original)
	if err != nil {
		return folder{}, err
	}
	original, err = filepath.EvalSymlinks(original)
	if err != nil {
		return folder{}, err
	}
	copied := folder{
		path: filepath.Join(private, "root", strings.TrimPrefix(original, filepath.VolumeName(original))),
		data: filepath.Join(private, "data"),
	}
	if err := errors.Join(os.MkdirAll(copied.path, 0o700), os.Mkdir(copied.data, 0o700)); err != nil {
		return folder{}, err
	}
	data = cmp.Or(data, ".terraform")
	if !filepath.IsAbs(data) {
		data = filepath.Join(original, data)
	}
	mayChange := func(name string) bool { return isConfiguration(name) || name == ".terraform.lock.hcl" }
	return copied, errors.Join(
		mirror(original, copied.path, mayChange),
		linkNeighbours(original, copied.path),
		mirrorData(data, copied.data),
	)
}

func mirrorData(from, to string) error {
	err := mirror(from, to, func(name string) bool { return name == backendRecord || name == "environment" })
	if errors.Is(err, fs.ErrNotExist) {
		return nil // Terraform says so if it needs an init.
	}
	return err
}

// mirror copies the chosen files of a folder, and links its other entries.
func mirror(from, to string, copies func(name string) bool) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		place := os.Symlink
		if !entry.IsDir() && copies(entry.Name()) {
			place = copyFile
		}
		err := place(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

func linkNeighbours(original, copied string) error {
	for original != filepath.Dir(original) {
		original, copied = filepath.Dir(original), filepath.Dir(copied)
		err := mirror(original, copied, func(string) bool { return false })
		_, cannotList := errors.AsType[*fs.PathError](err)
		if err != nil && !cannotList {
			return err
		}
	}
	return nil
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}

// detach cuts every tie to the real state, and puts a copy where the default back end looks.
func (f folder) detach(workspace string, state []byte) error {
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(f.path, entry.Name())
		switch {
		case entry.Type().IsRegular() && isConfiguration(entry.Name()):
			err = removeBackend(path)
		case written.MatchString(entry.Name()):
			err = os.RemoveAll(path)
		}
		if err != nil {
			return err
		}
	}
	if err := os.RemoveAll(filepath.Join(f.data, backendRecord)); err != nil {
		return err
	}
	home := f.path
	if workspace != defaultWorkspace {
		home = filepath.Join(f.path, "terraform.tfstate.d", workspace)
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, "terraform.tfstate"), state, 0o600)
}
