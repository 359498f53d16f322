// SPDX-License-Identifier: Apache-2.0
import { type ButtonProps, Text } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Pin, PinOff } from "lucide-react";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import { describeError } from "../api/errors";
import type { PinTarget } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { storageQueries } from "./queries";

const KEYS = ["campaign_id", "trace_id", "recording_id", "image_id"] as const;

type Props = Pick<ButtonProps, "size"> & { target: PinTarget };

/** Keeps something from clean-up, or lets it go again. */
export function PinButton({ target, size }: Props) {
  const pins = useQuery(storageQueries.pins());
  const pin = pins.data?.find((pin) => KEYS.some((key) => pin[key] && pin[key] === target[key]));
  const whyNot = useWhyNot();
  const queryClient = useQueryClient();
  const toggling = useMutation({
    mutationFn: async () => {
      if (!pin) await unwrap(api.POST("/api/pins", { body: target }));
      else await unwrap(api.DELETE("/api/pins/{pin_id}", { params: { path: { pin_id: pin.id } } }));
    },
    onSettled: () => queryClient.invalidateQueries(storageQueries.pins()),
  });
  return (
    <>
      {toggling.error && (
        <Text role="alert" c="var(--bad)" size="xs">
          {describeError(toggling.error).message}
        </Text>
      )}
      <ActionButton
        variant="default"
        size={size}
        leftSection={pin ? <PinOff /> : <Pin />}
        whyNot={pin ? whyNot.change(pin.pinned_by) : whyNot.create}
        loading={toggling.isPending}
        onClick={() => toggling.mutate()}
      >
        {pin ? "Unpin" : "Pin"}
      </ActionButton>
    </>
  );
}
