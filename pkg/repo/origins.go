package repo

import (
	"maps"
	"reflect"
	"slices"

	"github.com/gild-corpus/gild/pkg/format/tree"
	"github.com/gild-corpus/gild/pkg/source"
)

// changeOrigins changes the record of how each split's file was saved.
func (d *Draft) changeOrigins(change func(tree.Origins)) error {
	recorded, err := d.base.Origins()
	if err != nil {
		return err
	}
	changed := maps.Clone(recorded)
	change(changed)
	if !reflect.DeepEqual(changed, recorded) {
		d.SetFile(tree.OriginsFile, changed.Bytes())
	}
	return nil
}

// recordOrigins notes how the file of each split that is new or replaced was saved, so that an export can look the same.
func recordOrigins(draft *Draft, inputs []*source.Source, arrived, existing []string, replace bool) error {
	arriving := tree.Origins{}
	for _, in := range inputs {
		found, err := in.Origins()
		if err != nil {
			return err
		}
		maps.Copy(arriving, found)
	}
	return draft.changeOrigins(func(recorded tree.Origins) {
		for _, split := range arrived {
			origin, has := arriving[split]
			f, _ := source.FormatNamed(origin.Format)
			if slices.Contains(existing, split) && (!replace || f.Tool) {
				continue
			}
			delete(recorded, split)
			if has {
				recorded[split] = origin
			}
		}
	})
}
