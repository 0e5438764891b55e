# The route without make. In this folder:
#   micromamba create -y -f environment.yml
#   micromamba run -n tokencourse python -m pip install --no-deps -e .
#   micromamba run -n tokencourse tokencourse lab
name: tokencourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - beautifulsoup4>=4.13.1
  - filelock>=3.13
  - huggingface_hub>=1.5
  - ipykernel>=6.29
  - ipython>=8.20
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - matplotlib-base>=3.8.4
  - mdit-py-plugins>=0.4
  - nbconvert>=7.2.1
  - nbformat>=5.10.2
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.3
  - numpy>=2.0
  - packaging>=23
  - pandas>=2.2.2
  - pebble>=5.1
  - pillow>=10.1
  - platformdirs>=4.0
  - psutil>=5.9
  - pygments>=2.17
  - regex>=2025.10.22
  - rich>=13.7
  - sentencepiece>=0.2.1,<0.3
  - sqlalchemy>=2.0
  - tiktoken>=0.9
  - tokenizers>=0.23.3,<1
  - traitlets>=5.6
  - transformers>=5.16
  - typer>=0.24
  - pip:  # for the grader's sandbox; conda-forge has neither
      - landlock>=1.0.0.dev5; sys_platform == 'linux'
      - pyseccomp>=0.1.2; sys_platform == 'linux'
