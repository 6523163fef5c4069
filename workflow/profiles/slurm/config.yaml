# snakemake --profile workflow/profiles/slurm
# Needs snakemake-executor-plugin-slurm 2.8 or newer. Copy this folder to add your site's details.

executor: slurm
jobs: 100  # queued or running at once; set `shards` in the run's config to make use of them
local-cores: 2  # downloads, checks and tables run on the login node
retries: 2  # each try gets twice the memory and time of the last
keep-going: true
latency-wait: 60  # seconds that a shared file system may take to show a new file
show-failed-logs: true

# Remove this line if the nodes see the virtual environment that lmgeom is installed in.
software-deployment-method: conda

# Without these, the plugin takes your default account and partition.
# default-resources:
#   slurm_account: my-account
#   slurm_partition: cpu

# With `device: cuda` in the run's config, these four rules ask for one GPU each, as do `select` and
# `score_pairs` for a method that runs the model itself.
# Give them neither `tasks` nor `tasks_per_gpu`, with which Slurm may start a job twice.
# set-resources:
#   encode_pairs: {slurm_partition: gpu}
#   encode_spans: {slurm_partition: gpu}
#   entity_cohesion: {slurm_partition: gpu}
#   entity_controls: {slurm_partition: gpu}

# On a cluster without an accounting database:
# slurm-status-command: squeue
