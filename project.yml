title: spacy-discourse
description: >-
  Train, evaluate and package a discourse parser. To change a variable, name the folder first:
  `spacy project run all . --vars.corpus stac --vars.config accurate`.

vars:
  corpus: everyday  # or stac, molweni, msdc
  config: default  # a file in configs/
  device: auto  # or cpu, cuda
  gpu_id: -1  # only a spacy-transformers encoder needs this, with the `cuda` extra
  mirror: ""  # a folder that holds the corpora, to use in place of downloads
  overrides: ""  # more options for `spacy train`, such as "--system.seed 1"
  version: 0.1.0  # of the packaged pipeline

directories: [corpus, training, metrics, packages]

# `prepare` downloads and verifies those that it needs.
assets:
  - dest: assets/downloads/stac/train.json
    url: https://raw.githubusercontent.com/chijames/structured_dialogue_discourse_parsing/df2aed0e3c87a0f703a5c103c3e0f03872319166/data/stac/train/train.json
    checksum: 0487ef822117ce7c19510c095127d64f
    description: "STAC (Asher et al. 2016), CC BY-NC-SA 4.0"
    extra: true
  - dest: assets/downloads/stac/test.json
    url: https://raw.githubusercontent.com/chijames/structured_dialogue_discourse_parsing/df2aed0e3c87a0f703a5c103c3e0f03872319166/data/stac/test/test.json
    checksum: bf8921d0cfc278df466133873735537a
    description: "STAC test"
    extra: true
  - dest: assets/downloads/molweni/train.json
    url: https://raw.githubusercontent.com/HIT-SCIR/Molweni/2eb681d7e610ee3fda4ab3b4cc364554bd17ee67/DP/train.json
    git_blob: 2c1e1758b49840e2d25816c2dfb34906d7000ed0
    description: "Molweni (Li et al. 2020), Apache 2.0"
    extra: true
  - dest: assets/downloads/molweni/dev.json
    url: https://raw.githubusercontent.com/HIT-SCIR/Molweni/2eb681d7e610ee3fda4ab3b4cc364554bd17ee67/DP/dev.json
    checksum: 613ab52784b8558b2e78bcd82143a767
    description: "Molweni dev"
    extra: true
  - dest: assets/downloads/molweni/test.json
    url: https://raw.githubusercontent.com/HIT-SCIR/Molweni/2eb681d7e610ee3fda4ab3b4cc364554bd17ee67/DP/test.json
    checksum: f1dfd0ca416c6b9a23246e4454496b64
    description: "Molweni test"
    extra: true
  - dest: assets/downloads/msdc/TRAIN_307_bert_reformat.json
    url: https://raw.githubusercontent.com/linagora-labs/MinecraftStucturedDialogueCorpus/8a02832add319006fbed72284ebc4930b28adfe4/data/reformat/TRAIN_307_bert_reformat.json
    checksum: eb274d59fe64447d72de823f358aa3db
    description: "MSDC (Thompson et al. 2024); assume CC BY-NC-SA 4.0"
    extra: true
  - dest: assets/downloads/msdc/VAL_100_bert_reformat.json
    url: https://raw.githubusercontent.com/linagora-labs/MinecraftStucturedDialogueCorpus/8a02832add319006fbed72284ebc4930b28adfe4/data/reformat/VAL_100_bert_reformat.json
    checksum: ad7fb17bc4483f6855580bf4de2c6083
    description: "MSDC dev"
    extra: true
  - dest: assets/downloads/msdc/TEST_133_bert_reformat.json
    url: https://raw.githubusercontent.com/linagora-labs/MinecraftStucturedDialogueCorpus/8a02832add319006fbed72284ebc4930b28adfe4/data/reformat/TEST_133_bert_reformat.json
    checksum: ede005883b046b7e2200542e2f9a0fda
    description: "MSDC test"
    extra: true
  - dest: assets/downloads/disrpt-stac/eng.sdrt.stac_train.conllu
    url: https://raw.githubusercontent.com/disrpt/latest/4b108292bfdaa55e7833c7b7f85c6fb320b18b1b/data/eng.sdrt.stac/eng.sdrt.stac_train.conllu
    checksum: 445902b122cf188e653b167f9f33c295
    description: "STAC's unit boundaries, from the DISRPT shared task, CC BY-NC-SA 4.0"
    extra: true
  - dest: assets/downloads/disrpt-stac/eng.sdrt.stac_dev.conllu
    url: https://raw.githubusercontent.com/disrpt/latest/4b108292bfdaa55e7833c7b7f85c6fb320b18b1b/data/eng.sdrt.stac/eng.sdrt.stac_dev.conllu
    checksum: 07d18e70765055bce9c7c6373f870d3c
    description: "STAC's unit boundaries, from the DISRPT shared task, CC BY-NC-SA 4.0"
    extra: true
  - dest: assets/downloads/disrpt-stac/eng.sdrt.stac_test.conllu
    url: https://raw.githubusercontent.com/disrpt/latest/4b108292bfdaa55e7833c7b7f85c6fb320b18b1b/data/eng.sdrt.stac/eng.sdrt.stac_test.conllu
    checksum: e4d9211d14b1952a8b46187a886b91af
    description: "STAC's unit boundaries, from the DISRPT shared task, CC BY-NC-SA 4.0"
    extra: true
  - dest: assets/downloads/irc/source.zip
    url: https://github.com/jkkummerfeld/irc-disentanglement/archive/82ed04f9627a45d0d6f2ec3c8683c88eb408a0d5.zip
    description: "Ubuntu IRC (Kummerfeld et al. 2019), CC BY 4.0; checked by its message counts"
    extra: true

workflows:
  all: [prepare, train, evaluate, package]
  broad: [broad-prepare, broad-train]
  distilled: [broad-prepare, broad-train, teacher-large, distilled-teach, distilled-train]
  commercial: [commercial-prepare, commercial-train]
  ready:
    - commercial-prepare
    - commercial-train
    - ready-prepare
    - teacher-small
    - teacher-large
    - teach
    - ready-train
    - ready-ship
  transfer: [commercial-prepare, commercial-train, ready-prepare, transfer-train]
  curve: [commercial-prepare, commercial-train, ready-prepare, curve-train]
  segmenter: [segmenter-prepare, segmenter-train, segmenter-ship]
  bertline:
    - prepare
    - bertline-encoder
    - bertline-linker
    - bertline-labeller
    - bertline-threshold
  bertline-ablations:
    - prepare
    - bertline-encoder
    - bertline-linker
    - bertline-labeller
    - bertline-threshold
    - bertline-noinfo
    - bertline-noinfo-threshold
    - bertline-simple
    - bertline-simple-threshold
  deep-sequential:
    - prepare
    - vectors
    - deep-sequential-full
  deep-sequential-table:
    - prepare
    - vectors
    - previous
    - features-mst
    - features-ilp
    - deep-greedy
    - deep-mst
    - deep-ilp
    - deep-sequential-full
    - deep-sequential-shared
    - deep-sequential-ns
    - deep-sequential-random
    - deep-sequential-no-shm

commands:
  - name: prepare
    help: Fetch, verify, split and convert the corpus
    script:
      - python -m spacy_discourse.workflow prepare ${vars.corpus} "--mirror=${vars.mirror}"
    deps: [assets/everyday]
    outputs:
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy

  - name: train
    help: Train a parser
    script:
      - >-
        python -m spacy train configs/${vars.config}.cfg
        --output training/${vars.corpus}/${vars.config}
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --gpu-id ${vars.gpu_id}
        ${vars.overrides}
    deps:
      - configs/${vars.config}.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
    outputs:
      - training/${vars.corpus}/${vars.config}/model-best

  - name: evaluate
    help: Score the parser on the dev split
    script:
      - >-
        python -m spacy_discourse evaluate corpus/${vars.corpus}/dev.spacy
        --model training/${vars.corpus}/${vars.config}/model-best --device ${vars.device}
        --output metrics/${vars.corpus}-${vars.config}-dev.json
    deps:
      - corpus/${vars.corpus}/dev.spacy
      - training/${vars.corpus}/${vars.config}/model-best
    outputs:
      - metrics/${vars.corpus}-${vars.config}-dev.json

  - name: test
    help: Score a finished parser on the test split
    script:
      - >-
        python -m spacy_discourse evaluate corpus/${vars.corpus}/test.spacy
        --model training/${vars.corpus}/${vars.config}/model-best --device ${vars.device}
        --output metrics/${vars.corpus}-${vars.config}-test.json
    deps:
      - corpus/${vars.corpus}/test.spacy
      - training/${vars.corpus}/${vars.config}/model-best
    outputs:
      - metrics/${vars.corpus}-${vars.config}-test.json

  - name: package
    help: Make the parser an installable package, en_discourse_CORPUS
    script:
      - >-
        python -m spacy package training/${vars.corpus}/${vars.config}/model-best packages
        --name discourse_${vars.corpus} --version ${vars.version} --build wheel --force
    deps:
      - training/${vars.corpus}/${vars.config}/model-best
    outputs_no_cache:
      - packages/en_discourse_${vars.corpus}-${vars.version}

  - name: broad-prepare
    help: Prepare the corpora of broad.cfg
    script:
      - python -m spacy_discourse.workflow prepare stac everyday msdc "--mirror=${vars.mirror}"
    deps: [assets/everyday]
    outputs: [corpus/stac/train.spacy, corpus/everyday/train.spacy, corpus/msdc/train.spacy]

  - name: broad-train
    help: Train one RoBERTa parser on three corpora, and score it on MSDC dev and STAC dev
    script:
      - >-
        python -m spacy train configs/broad.cfg --output training/broad
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
      - >-
        python -m spacy_discourse evaluate corpus/msdc/dev.spacy --model training/broad/model-best
        --device ${vars.device} -o metrics/msdc-broad-dev.json
      - >-
        python -m spacy_discourse evaluate corpus/stac/dev.spacy --model training/broad/model-best
        --device ${vars.device} -o metrics/stac-broad-dev.json
    deps:
      - configs/broad.cfg
      - corpus/stac/train.spacy
      - corpus/everyday/train.spacy
      - corpus/msdc/train.spacy
    outputs: [training/broad/model-best]

  - name: distilled-teach
    help: Have the large teacher and the ready parser label the unlabelled chats
    script:
      - >-
        python -m spacy_discourse.workflow teach-with-ready training/stac/accurate/model-best
        corpus/distilled/written.spacy --device ${vars.device}
    deps: [assets/unlabelled, spacy_discourse/ready/parser, training/stac/accurate/model-best]
    outputs: [corpus/distilled/written.spacy]

  - name: distilled-train
    help: Train the most accurate parser for STAC, and score it on the dev split
    script:
      - >-
        python -m spacy train configs/distilled.cfg --output training/stac/distilled
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
      - >-
        python -m spacy_discourse evaluate corpus/stac/dev.spacy
        --model training/stac/distilled/model-best --device ${vars.device}
        -o metrics/stac-distilled-dev.json
    deps:
      - configs/distilled.cfg
      - corpus/distilled/written.spacy
      - corpus/stac/train.spacy
      - training/broad/model-best
    outputs: [training/stac/distilled/model-best]

  - name: commercial-prepare
    help: Prepare the corpora that allow commercial use
    script:
      - python -m spacy_discourse.workflow prepare everyday irc "--mirror=${vars.mirror}"
    deps: [assets/everyday]
    outputs: [corpus/everyday/train.spacy, corpus/irc/train.spacy]

  - name: commercial-train
    help: Train a parser with no non-commercial data
    script:
      - >-
        python -m spacy train configs/commercial.cfg --output training/commercial
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
    deps: [configs/commercial.cfg, corpus/everyday/train.spacy, corpus/irc/train.spacy]
    outputs: [training/commercial/model-best]

  - name: ready-prepare
    help: Prepare the ready model's other corpora
    script:
      - python -m spacy_discourse.workflow prepare stac disrpt molweni msdc "--mirror=${vars.mirror}"
    outputs:
      - corpus/stac/train.spacy
      - corpus/disrpt/train.spacy
      - corpus/molweni/train.spacy
      - corpus/msdc/train.spacy

  - name: teacher-small
    help: Train default.cfg on STAC
    script:
      - >-
        python -m spacy train configs/default.cfg --output training/stac/default
        --paths.train corpus/stac/train.spacy --paths.dev corpus/stac/dev.spacy
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
    deps: [configs/default.cfg, corpus/stac/train.spacy]
    outputs: [training/stac/default/model-best]

  - name: teacher-large
    help: Train accurate.cfg on STAC
    script:
      - >-
        python -m spacy train configs/accurate.cfg --output training/stac/accurate
        --paths.train corpus/stac/train.spacy --paths.dev corpus/stac/dev.spacy
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
    deps: [configs/accurate.cfg, corpus/stac/train.spacy]
    outputs: [training/stac/accurate/model-best]

  - name: teach
    help: Have both teachers label the unlabelled chats, and parts of IRC and Molweni
    script:
      - >-
        python -m spacy_discourse.workflow teach
        training/stac/accurate/model-best training/stac/default/model-best --device ${vars.device}
    deps:
      - assets/unlabelled
      - corpus/irc/train.json
      - corpus/molweni/train.json
      - corpus/msdc/train.json
      - training/stac/accurate/model-best
      - training/stac/default/model-best
    outputs: [corpus/taught]

  - name: ready-train
    help: Train the ready model
    script:
      - >-
        python -m spacy train configs/ready.cfg --output training/ready
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
    deps:
      - configs/ready.cfg
      - corpus/disrpt/train.spacy
      - corpus/stac/train.spacy
      - corpus/taught
      - training/commercial/model-best
    outputs: [training/ready/model-best]

  - name: ready-ship
    help: Replace the parser's weights inside the package, and score them on each dev split
    script:
      - python -m spacy_discourse.workflow ship training/ready/model-best spacy_discourse/ready
      - python -m spacy_discourse evaluate corpus/stac/dev.spacy -o metrics/stac-ready-dev.json
      - python -m spacy_discourse evaluate corpus/everyday/dev.spacy -o metrics/everyday-ready-dev.json
      - python -m spacy_discourse evaluate corpus/irc/dev.spacy -o metrics/irc-ready-dev.json
      - python -m spacy_discourse evaluate corpus/molweni/dev.spacy -o metrics/molweni-ready-dev.json
      - python -m spacy_discourse evaluate corpus/msdc/dev.spacy -o metrics/msdc-ready-dev.json
    deps: [training/ready/model-best]
    outputs: [spacy_discourse/ready/parser]

  - name: transfer-train
    help: Train the commercial parser without the everyday corpus, and score both on STAC dev
    script:
      - >-
        python -m spacy train configs/commercial.cfg --output training/irc-only
        --corpora.train.parts.everyday.repeat 0
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
      - >-
        python -m spacy_discourse evaluate corpus/stac/dev.spacy --model training/irc-only/model-best
        --device ${vars.device} -o metrics/stac-irc-only-dev.json
      - >-
        python -m spacy_discourse evaluate corpus/stac/dev.spacy --model training/commercial/model-best
        --device ${vars.device} -o metrics/stac-commercial-dev.json
    deps: [configs/commercial.cfg, corpus/stac/dev.spacy, training/commercial/model-best]
    outputs: [training/irc-only/model-best]

  - name: curve-train
    help: Fine-tune the commercial parser, which has not seen MSDC, on 10, 50 and 200 of its dialogues
    script:
      - >-
        python -m spacy train configs/default.cfg --output training/msdc/from-10
        --paths.train corpus/msdc/train.spacy --paths.dev corpus/msdc/dev.spacy
        --initialize.components.discourse_parser.from_pipeline training/commercial/model-best
        --corpora.train.sample 10 --training.max_epochs 5 --training.eval_frequency 4000
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
      - >-
        python -m spacy train configs/default.cfg --output training/msdc/from-50
        --paths.train corpus/msdc/train.spacy --paths.dev corpus/msdc/dev.spacy
        --initialize.components.discourse_parser.from_pipeline training/commercial/model-best
        --corpora.train.sample 50 --training.max_epochs 2 --training.eval_frequency 4000
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
      - >-
        python -m spacy train configs/default.cfg --output training/msdc/from-200
        --paths.train corpus/msdc/train.spacy --paths.dev corpus/msdc/dev.spacy
        --initialize.components.discourse_parser.from_pipeline training/commercial/model-best
        --corpora.train.sample 200 --training.max_epochs 1 --training.eval_frequency 4000
        --components.discourse_parser.device ${vars.device} ${vars.overrides}
      - >-
        python -m spacy_discourse evaluate corpus/msdc/dev.spacy --model training/msdc/from-10/model-best
        --device ${vars.device} -o metrics/msdc-from-10-dev.json
      - >-
        python -m spacy_discourse evaluate corpus/msdc/dev.spacy --model training/msdc/from-50/model-best
        --device ${vars.device} -o metrics/msdc-from-50-dev.json
      - >-
        python -m spacy_discourse evaluate corpus/msdc/dev.spacy --model training/msdc/from-200/model-best
        --device ${vars.device} -o metrics/msdc-from-200-dev.json
    deps: [configs/default.cfg, corpus/msdc/train.spacy, training/commercial/model-best]
    outputs: [training/msdc/from-10, training/msdc/from-50, training/msdc/from-200]

  - name: segmenter-prepare
    help: Prepare the corpora of the ready segmenter
    script:
      - python -m spacy_discourse.workflow prepare everyday disrpt segments "--mirror=${vars.mirror}"
    deps: [assets/everyday]
    outputs: [corpus/segments/train.spacy]

  - name: segmenter-train
    help: Train the ready segmenter
    script:
      - >-
        python -m spacy train configs/segmenter.cfg --output training/segmenter
        --paths.train corpus/segments/train.spacy --paths.dev corpus/segments/dev.spacy
        --components.discourse_segmenter.device ${vars.device} ${vars.overrides}
    deps: [configs/segmenter.cfg, corpus/segments/train.spacy]
    outputs: [training/segmenter/model-best]

  - name: segmenter-ship
    help: Replace the segmenter's weights inside the package
    script:
      - python -m spacy_discourse.workflow ship training/segmenter/model-best spacy_discourse/ready
    deps: [training/segmenter/model-best]
    outputs: [spacy_discourse/ready/segmenter]

  # Tuning rewrites a pipeline's config.cfg, so the training steps track only its weights.
  - name: bertline-encoder
    help: BERTLine, stage 1. Fine-tune the encoder on links
    script:
      - >-
        python -m spacy train configs/bertline.cfg --output training/${vars.corpus}/bertline-encoder
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --bertline.stages '["encoder"]'
        --corpora.dev.sample 15 --training.eval_frequency 600
        ${vars.overrides}
    deps:
      - configs/bertline.cfg
      - corpus/${vars.corpus}/train.spacy
    outputs:
      - training/${vars.corpus}/bertline-encoder/model-last/discourse_parser

  - name: bertline-linker
    help: BERTLine, stage 2. Train the linker on the frozen encoder
    script:
      - >-
        python -m spacy train configs/bertline.cfg --output training/${vars.corpus}/bertline-linker
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --bertline.stages '["linker"]'
        --paths.earlier training/${vars.corpus}/bertline-encoder/model-last
        --paths.cache training/${vars.corpus}/bertline-vectors
        ${vars.overrides}
    deps:
      - configs/bertline.cfg
      - corpus/${vars.corpus}/train.spacy
      - training/${vars.corpus}/bertline-encoder/model-last/discourse_parser
    outputs:
      - training/${vars.corpus}/bertline-linker/model-best/discourse_parser

  - name: bertline-labeller
    help: BERTLine, stage 3. Train the multi-task labeller
    script:
      - >-
        python -m spacy train configs/bertline.cfg --output training/${vars.corpus}/bertline
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --bertline.stages '["labeller"]'
        --paths.earlier training/${vars.corpus}/bertline-linker/model-best
        --paths.cache training/${vars.corpus}/bertline-vectors
        ${vars.overrides}
    deps:
      - configs/bertline.cfg
      - corpus/${vars.corpus}/train.spacy
      - training/${vars.corpus}/bertline-linker/model-best/discourse_parser
    outputs:
      - training/${vars.corpus}/bertline/model-best/discourse_parser

  - name: bertline-threshold
    help: Tune BERTLine's threshold on the dev split, and score it there
    script:
      - >-
        python -m spacy_discourse.workflow.bertline
        training/${vars.corpus}/bertline/model-best corpus/${vars.corpus}/dev.spacy
        --cache training/${vars.corpus}/bertline-vectors --device ${vars.device}
        --output metrics/${vars.corpus}-bertline-dev.json
    deps:
      - corpus/${vars.corpus}/dev.spacy
      - training/${vars.corpus}/bertline/model-best/discourse_parser
    outputs:
      - training/${vars.corpus}/bertline/model-best/config.cfg
      - metrics/${vars.corpus}-bertline-dev.json

  - name: bertline-noinfo
    help: Train BERTLine's linker again, without structural features
    script:
      - >-
        python -m spacy train configs/bertline-noinfo.cfg --output training/${vars.corpus}/bertline-noinfo
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --bertline.stages '["linker"]'
        --paths.earlier training/${vars.corpus}/bertline/model-best
        --paths.cache training/${vars.corpus}/bertline-vectors
        ${vars.overrides}
    deps:
      - configs/bertline-noinfo.cfg
      - corpus/${vars.corpus}/train.spacy
      - training/${vars.corpus}/bertline/model-best/discourse_parser
    outputs:
      - training/${vars.corpus}/bertline-noinfo/model-best/discourse_parser

  - name: bertline-noinfo-threshold
    help: Tune BL-Noinfo's threshold on the dev split, and score it there
    script:
      - >-
        python -m spacy_discourse.workflow.bertline
        training/${vars.corpus}/bertline-noinfo/model-best corpus/${vars.corpus}/dev.spacy
        --cache training/${vars.corpus}/bertline-vectors --device ${vars.device}
        --output metrics/${vars.corpus}-bertline-noinfo-dev.json
    deps:
      - corpus/${vars.corpus}/dev.spacy
      - training/${vars.corpus}/bertline-noinfo/model-best/discourse_parser
    outputs:
      - training/${vars.corpus}/bertline-noinfo/model-best/config.cfg
      - metrics/${vars.corpus}-bertline-noinfo-dev.json

  - name: bertline-simple
    help: Train BERTLine's labeller again, on labels alone
    script:
      - >-
        python -m spacy train configs/bertline-simple.cfg --output training/${vars.corpus}/bertline-simple
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --bertline.stages '["labeller"]'
        --paths.earlier training/${vars.corpus}/bertline-linker/model-best
        --paths.cache training/${vars.corpus}/bertline-vectors
        ${vars.overrides}
    deps:
      - configs/bertline-simple.cfg
      - corpus/${vars.corpus}/train.spacy
      - training/${vars.corpus}/bertline-linker/model-best/discourse_parser
    outputs:
      - training/${vars.corpus}/bertline-simple/model-best/discourse_parser

  - name: bertline-simple-threshold
    help: Tune BL-Simple's threshold on the dev split, and score it there
    script:
      - >-
        python -m spacy_discourse.workflow.bertline
        training/${vars.corpus}/bertline-simple/model-best corpus/${vars.corpus}/dev.spacy
        --cache training/${vars.corpus}/bertline-vectors --device ${vars.device}
        --output metrics/${vars.corpus}-bertline-simple-dev.json
    deps:
      - corpus/${vars.corpus}/dev.spacy
      - training/${vars.corpus}/bertline-simple/model-best/discourse_parser
    outputs:
      - training/${vars.corpus}/bertline-simple/model-best/config.cfg
      - metrics/${vars.corpus}-bertline-simple-dev.json

  - name: vectors
    help: Make 100-dimensional word vectors from BERT's input embeddings
    script:
      - python -m spacy_discourse.workflow.vectors google-bert/bert-base-uncased training/vectors
    outputs:
      - training/vectors

  - name: previous
    help: Train the attach-to-previous floor
    script:
      - >-
        python -m spacy train configs/previous.cfg
        --output training/${vars.corpus}/previous
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device}
        ${vars.overrides}
    deps:
      - configs/previous.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
    outputs:
      - training/${vars.corpus}/previous/model-best

  - name: features-mst
    help: Train the feature-based model
    script:
      - >-
        python -m spacy train configs/features-mst.cfg
        --output training/${vars.corpus}/features-mst
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device}
        ${vars.overrides}
    deps:
      - configs/features-mst.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
    outputs:
      - training/${vars.corpus}/features-mst/model-best

  - name: features-ilp
    help: Give the weights of features-mst the decoder of features-ilp
    script:
      - cp -R training/${vars.corpus}/features-mst/. training/${vars.corpus}/features-ilp
      - >-
        python -m spacy init fill-config configs/features-ilp.cfg
        training/${vars.corpus}/features-ilp/model-best/config.cfg
    deps:
      - configs/features-ilp.cfg
      - training/${vars.corpus}/features-mst/model-best
    outputs:
      - training/${vars.corpus}/features-ilp/model-best

  - name: deep-greedy
    help: Train the local GRU model
    script:
      - >-
        python -m spacy train configs/deep-greedy.cfg
        --output training/${vars.corpus}/deep-greedy
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --paths.vectors training/vectors
        ${vars.overrides}
    deps:
      - configs/deep-greedy.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
      - training/vectors
    outputs:
      - training/${vars.corpus}/deep-greedy/model-best

  - name: deep-mst
    help: Give the weights of deep-greedy the decoder of deep-mst
    script:
      - cp -R training/${vars.corpus}/deep-greedy/. training/${vars.corpus}/deep-mst
      - >-
        python -m spacy init fill-config configs/deep-mst.cfg
        training/${vars.corpus}/deep-mst/model-best/config.cfg
    deps:
      - configs/deep-mst.cfg
      - training/${vars.corpus}/deep-greedy/model-best
    outputs:
      - training/${vars.corpus}/deep-mst/model-best

  - name: deep-ilp
    help: Give the weights of deep-greedy the decoder of deep-ilp
    script:
      - cp -R training/${vars.corpus}/deep-greedy/. training/${vars.corpus}/deep-ilp
      - >-
        python -m spacy init fill-config configs/deep-ilp.cfg
        training/${vars.corpus}/deep-ilp/model-best/config.cfg
    deps:
      - configs/deep-ilp.cfg
      - training/${vars.corpus}/deep-greedy/model-best
    outputs:
      - training/${vars.corpus}/deep-ilp/model-best

  - name: deep-sequential-full
    help: Train Deep Sequential
    script:
      - >-
        python -m spacy train configs/deep-sequential.cfg
        --output training/${vars.corpus}/deep-sequential
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --paths.vectors training/vectors
        ${vars.overrides}
    deps:
      - configs/deep-sequential.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
      - training/vectors
    outputs:
      - training/${vars.corpus}/deep-sequential/model-best

  - name: deep-sequential-shared
    help: Train Deep Sequential with one set of encoders
    script:
      - >-
        python -m spacy train configs/deep-sequential-shared.cfg
        --output training/${vars.corpus}/deep-sequential-shared
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --paths.vectors training/vectors
        ${vars.overrides}
    deps:
      - configs/deep-sequential-shared.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
      - training/vectors
    outputs:
      - training/${vars.corpus}/deep-sequential-shared/model-best

  - name: deep-sequential-ns
    help: Train Deep Sequential with no structured encoder
    script:
      - >-
        python -m spacy train configs/deep-sequential-ns.cfg
        --output training/${vars.corpus}/deep-sequential-ns
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --paths.vectors training/vectors
        ${vars.overrides}
    deps:
      - configs/deep-sequential-ns.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
      - training/vectors
    outputs:
      - training/${vars.corpus}/deep-sequential-ns/model-best

  - name: deep-sequential-random
    help: Train Deep Sequential over a random tree
    script:
      - >-
        python -m spacy train configs/deep-sequential-random.cfg
        --output training/${vars.corpus}/deep-sequential-random
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --paths.vectors training/vectors
        ${vars.overrides}
    deps:
      - configs/deep-sequential-random.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
      - training/vectors
    outputs:
      - training/${vars.corpus}/deep-sequential-random/model-best

  - name: deep-sequential-no-shm
    help: Train Deep Sequential with no speaker highlighting
    script:
      - >-
        python -m spacy train configs/deep-sequential-no-shm.cfg
        --output training/${vars.corpus}/deep-sequential-no-shm
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --components.discourse_parser.device ${vars.device} --paths.vectors training/vectors
        ${vars.overrides}
    deps:
      - configs/deep-sequential-no-shm.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
      - training/vectors
    outputs:
      - training/${vars.corpus}/deep-sequential-no-shm/model-best

  - name: table
    help: Score every system trained on STAC on its test split, beside the papers' figures
    script:
      - >-
        python -m spacy_discourse.workflow table training/stac corpus/stac/test.spacy
        metrics/stac-table.md --device ${vars.device}
    no_skip: true
