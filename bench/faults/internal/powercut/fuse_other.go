//go:build !linux

package powercut

import "errors"

func (d *Disk) mount(string) error { return errors.New("only Linux can mount the disk") }
