"""The size of the key-value cache."""

from random import Random

from tokengrader.exercises.text import MODEL_COSTS
from tokengrader.questions import Draw, Kind, Slip, whole, wrong_answers

KIND = Kind.COMPUTE
TEXT = """A model has {layers} layers. Each has {heads} attention heads and {kv_heads} key-value
heads. A key or a value has {head_size} numbers, and a number takes 2 bytes. How many bytes does the
key-value cache hold for a text of {length} tokens?"""


def cache_bytes(layers: int, heads: int, kv_heads: int, size: int, length: int, width: int) -> int:
    """Return the size of the key-value cache for `length` tokens, at `width` bytes a number."""
    model = {"layers": layers, "heads": heads, "kv_heads": kv_heads, "head_size": size}
    costs = MODEL_COSTS.reference({"text": [length]}, model | {"bytes_per_number": width})
    return int(costs["text"][1])


def draw(random: Random) -> Draw:
    layers, kv_heads, length = random.randint(3, 12), random.randint(2, 5), random.randint(3, 30)
    heads, size = kv_heads * random.randint(3, 4), random.choice([10, 20, 40, 50, 100, 200])
    given = {"layers": layers, "heads": heads, "kv_heads": kv_heads, "head_size": size}
    given |= {"length": length, "bytes_per_number": 2}
    wrong = wrong_answers(
        cache_bytes,
        given,
        Slip("The cache holds a key and a value, and each number has 2 bytes.", bytes_per_number=1),
        Slip("The key-value heads set the size of the cache, not all the heads.", kv_heads=heads),
        Slip("Every layer has a cache of its own.", layers=1),
        Slip("The cache grows with the length, not with its square.", length=length**2),
        Slip("A number takes 2 bytes here, not 4.", bytes_per_number=4),
        Slip("Every token has its own keys and values.", length=1),
    )
    key = cache_bytes(*given.values())
    return Draw(
        TEXT.format(**given),
        key,
        [each for each in wrong if key / 10 <= each.answer <= key * 10],  # none that is absurd
        f"{length} tokens × {layers} layers × {kv_heads} key-value heads × 2 vectors × {size} "
        "numbers × 2 bytes.",
        whole,
        given,
    )
