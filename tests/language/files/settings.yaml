# The packages differ on most of the plain words here.
defaults: &defaults
  size: small
  count: 2
  zones: [a, b]
other: &other { size: large, spot: true }
stages:
  dev:
    count: 1
    <<: *defaults
  prod:
    <<: [*other, *defaults]
    count: 6
words: [yes, No, on, OFF, y, true, False, ~, null, "no", 'it''s', !!str 12]
numbers: [0, -7, +3, 010, 08, 0o17, 0x1F, 1.50, 1., .5, 1e3, 1.0e+3, 1.2.3, 10.0.0.0/16, -x, 1-2]
empty:
8080: port
script: |
  #!/bin/sh
    echo "one"

  echo two
folded: >-
  one
  two

  three
escaped: "tab\there \u00e9"
