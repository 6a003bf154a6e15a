package anchor

import (
	"path/filepath"
	"testing"
)

func TestARelativePathIsTakenFromWhereTheUserIs(t *testing.T) {
	r := newRepo(t, shop)
	r.write("web/Makefile", "site:\n")
	m := r.at(filepath.Join(r.top, "web")).fact("./Makefile reads ../config/app.yaml and ../.env")
	r.run("clean", "-qfx")
	r.run("rm", "-q", "config/app.yaml")
	r.says(m, "./Makefile is gone; ../config/app.yaml is gone")
}

func TestANameInASubmoduleIsGoneOnlyIfItsFileLacksIt(t *testing.T) {
	r := newRepo(t, shop)
	r.write("lib/pool.py", "def open_pool(): pass\n")
	r.run("-C", "lib", "init", "-q")
	r.run("-C", "lib", "add", "-A")
	r.run("-C", "lib", "commit", "-qm", "a pool")
	r.commit()
	m := r.fact("open_pool is in lib/pool.py")
	r.write("lib/pool.py", "def connect(): pass\n")
	r.says(m, "open_pool is gone")
	r.run("-C", "lib", "checkout", "-q", ".")
	r.run("-C", "lib", "mv", "pool.py", "db.py")
	r.says(m, "lib/pool.py is gone")
}
