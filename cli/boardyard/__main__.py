# SPDX-License-Identifier: Apache-2.0
from boardyard.main import main

if __name__ == "__main__":
    main()
