# METADATA.yaml describes one version of a corpus. schema/metadata.schema.json is its JSON Schema.
# A release needs corpus_name and creator; all else is optional. gild keeps your comments,
# your order and keys of your own.

# The keys of Weichselbraun et al., "Improving Named Entity Linking Corpora Quality" (RANLP 2019).
corpus_name: Travel notes
# People or organisations: one string with commas between them, or a list.
creator: The gild project <corpus@example.org>
description: Six short notes on rail travel, linked to DBpedia.
# These three, with version and doi, describe one publication. They do not pass to its children.
corpus_url: https://example.org/travel-notes-v2.zip
date: "2026-01-31"
final: false # true if the version is fit for official evaluations
# gild works these two out from the history. URLs of corpora outside it stay as you write them.
parent_corpus_url: https://example.org/travel-notes-v1.zip
considers_corpus_url:
  - https://example.org/travel-notes-with-fixes.zip
# NOMIN marks [Vienna, VA]; NOMAX marks [Vienna] and [VA]; OMAX marks [Vienna, VA] and [VA].
# Give one style for all, or one for each type, as a string, a map or a list.
annotation_style: "PER: NOMIN, GEO: OMAX, ORG: NOMIN"
annotators_per_document: 3
annotator_agreement: 0.8 # Fleiss' kappa, from -1 to 1

# The keys that gild adds.
version: "2.0"
doi: 10.5072/example.2
license: CC-BY-4.0 # best an SPDX id
language: en
tokenization: unicode # or whitespace: what counts as a token for noise
knowledge_base:
  name: DBpedia
  version: "2016-10"
# Links that start like this are NIL, beside the usual spellings.
nil_iris:
  - http://example.org/unknown/
# What a split is for, where its name does not show it: train, dev, test or unused.
split_roles:
  eval: dev
# With false, releases, sites and diffs that are made for sending leave the text out.
text_redistributable: true
format_version: 1
# A derived version also has a block "derivation", which `gild derive` writes.
