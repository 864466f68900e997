package xmi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gild-corpus/gild/pkg/internal/lines"
	"github.com/gild-corpus/gild/pkg/internal/markup"
)

// layer is a type of annotation, with its namespace and the features that hold its meaning, if it has them.
type layer struct {
	name, space, label, link, isNIL string
	rank                            int
}

// The ranks say how likely a layer is to be that of the entities. 0 is for one that is not.
const (
	labelled = iota + 1
	standard
	linked
)

// id is the same in every file, whatever its prefixes.
func (l layer) id() string { return l.space + l.name[strings.IndexByte(l.name, ':')+1:] }

func (l layer) features() string { return l.label + "|" + l.link + "|" + l.isNIL }

// layers lists a document's, by the features that their annotations have and those that INCEpTION declares.
func (p *page) layers() (all []layer) {
	var names []string
	features, declared := map[string][]string{}, map[string]string{}
	// linking holds a layer's feature that has links, whatever it is called.
	linking := map[string]string{}
	for _, n := range p.annotations() {
		if features[n.Name] == nil {
			names = append(names, n.Name)
		}
		for feature, value := range n.Attributes {
			isNew := !slices.Contains(features[n.Name], feature)
			if isNew {
				features[n.Name] = append(features[n.Name], feature)
			}
			if isNew && lines.NamesLink(feature) || strings.Contains(value, "://") && lines.HoldsLink(feature, value) {
				linking[n.Name] = cmp.Or(linking[n.Name], feature)
			}
		}
	}
	for _, n := range p.root.Elements("") {
		if name := n.Get("name"); localName(n) == "LayerDefinition" {
			declared[n.Get(idAttribute)] = name[strings.LastIndexByte(name, '.')+1:]
		}
	}
	for _, name := range names {
		for _, n := range p.root.Elements("") {
			if localName(n) == "FeatureDefinition" && strings.HasSuffix(name, ":"+declared[n.Get("layer")]) {
				features[name] = append(features[name], n.Get("name"))
			}
		}
		all = append(all, p.layerOf(name, features[name], linking[name]))
	}
	return all
}

func (p *page) layerOf(name string, features []string, linking string) layer {
	among := func(wanted ...string) string {
		for _, want := range wanted {
			if i := slices.IndexFunc(features, func(f string) bool { return strings.EqualFold(f, want) }); i >= 0 {
				return features[i]
			}
		}
		return ""
	}
	l := layer{name: name, space: p.namespace(name), label: among(lines.TypeFeatures...),
		link: cmp.Or(among(lines.LinkFeatures...), linking), isNIL: among("is_NIL", "NIL")}
	switch {
	case l.space == nerNamespace && l.link != "":
		return layer{name, l.space, "value", l.link, "", linked}
	case l.space == nerNamespace:
		return layer{name, l.space, "value", "identifier", "", standard}
	case strings.Contains(l.space, "/dkpro/core/"):
	case l.link != "" || l.isNIL != "":
		l.rank = linked
	case l.label != "":
		l.rank = labelled
	}
	return l
}

// best returns the likeliest of some layers, or DKPro's named entities if none is of entities.
func best(layers []layer) layer {
	chosen := layer{name: "ner:NamedEntity", space: nerNamespace, label: "value", link: "identifier"}
	for _, l := range layers {
		if l.rank > chosen.rank {
			chosen = l
		}
	}
	return chosen
}

// layerAttribute has, on a stored document, the layer that others of its folder have shown better than it does.
const layerAttribute = "gild-layer"

// statedLayer returns the layer of a document's mentions.
func (p *page) statedLayer() layer {
	parts := strings.Split(p.root.Get(layerAttribute), "|")
	if len(parts) != 5 {
		return best(p.layers())
	}
	return layer{name: p.spell(parts[0], parts[1]), space: parts[1], label: parts[2], link: parts[3], isNIL: parts[4]}
}

// spell gives the name of a layer the prefix that its namespace has here, or else one that is free.
func (p *page) spell(name, space string) string {
	prefix, local, _ := strings.Cut(name, ":")
	for _, attribute := range p.root.Names() {
		if own, ok := strings.CutPrefix(attribute, "xmlns:"); ok && p.root.Get(attribute) == space {
			return own + ":" + local
		}
	}
	for p.root.Get("xmlns:"+prefix) != "" {
		prefix += "x"
	}
	return prefix + ":" + local
}

// shareLayer gives a folder's layer to each document that has no annotation of it, or none with some of its features.
func shareLayer(roots []*markup.Node) {
	if len(roots) < 2 {
		return
	}
	own, passedOver := make([]layer, len(roots)), map[string]bool{}
	for i, root := range roots {
		if p := (&page{root: root, sofa: sofaOf(root)}); p.sofa != nil {
			all := p.layers()
			own[i] = best(all)
			for _, l := range all {
				passedOver[l.id()] = passedOver[l.id()] || l.rank < own[i].rank
			}
		}
	}
	shared := best(own)
	for _, l := range own {
		if l.id() == shared.id() {
			shared.label, shared.link = cmp.Or(shared.label, l.label), cmp.Or(shared.link, l.link)
			shared.isNIL = cmp.Or(shared.isNIL, l.isNIL)
		}
	}
	for i, l := range own {
		same := l.id() == shared.id()
		lacks := same && l.features() != shared.features()
		if shared.rank > 0 && (lacks || !same && (l.rank == 0 || passedOver[l.id()])) {
			roots[i].Set(layerAttribute, shared.name+"|"+shared.space+"|"+shared.features())
		}
	}
}
