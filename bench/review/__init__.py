"""Does `review` name the right mechanisms for real patches?"""
