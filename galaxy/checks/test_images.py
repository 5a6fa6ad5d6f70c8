"""After the workflow has passed on a Galaxy that uses the images: its jobs really ran in them."""


def test_each_job_ran_in_its_own_image(galaxy):
    jobs = [job for job in galaxy.api.jobs.get_jobs() if job["tool_id"].startswith("gust_")]
    images = set()
    for job in jobs:
        metrics = {m["name"]: m["raw_value"] for m in galaxy.api.jobs.get_metrics(job["id"])}
        images.add(metrics["container_id"].partition(":")[0])
    steps = ("annotate", "estimate-selection", "featurize", "predict", "interpret", "compare-20-20")
    assert images == {"gust", *(f"gust-{step}" for step in steps)}
