from .buckets import PrivateBucket as PrivateBucket
