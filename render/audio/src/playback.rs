//! Starts, steers and stops Kira's sounds so that they match the mix.

use std::collections::HashMap;
use std::mem;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_kira_audio::AudioSystemSet;
use bevy_kira_audio::prelude::{
    Audio, AudioControl, AudioInstance, AudioSource, AudioTween, Decibels, Frame as StereoSample,
    StaticSoundData,
};

use crate::mix::{Mixer, Voice, VoiceId};
use crate::synth::{Clip, SAMPLE_RATE_HZ, Signal};
use crate::{Listener, Soundtrack};

/// Quick enough to make room for a hit, and slow enough not to click.
const DUCK: AudioTween = AudioTween::linear(Duration::from_millis(8));
const FADE_IN: AudioTween = AudioTween::linear(Duration::from_millis(25));
const FADE_OUT: AudioTween = AudioTween::linear(Duration::from_millis(120));
/// Changes glide for as long as a drawn frame lasts, within these limits.
const GLIDE_LIMITS_S: [f32; 2] = [0.04, 0.4];

pub(crate) fn plugin(app: &mut App) {
    let mut playback = Playback::default();
    playback.mixer.bank.prepare(Clip::common());
    app.add_plugins(bevy_kira_audio::AudioPlugin)
        .insert_resource(playback)
        .add_systems(PostUpdate, play.before(AudioSystemSet::PlayTypedChannels));
}

#[derive(Resource, Default)]
struct Playback {
    mixer: Mixer,
    sources: HashMap<Clip, Handle<AudioSource>>,
    playing: HashMap<VoiceId, Handle<AudioInstance>>,
}

#[derive(SystemParam)]
struct Kira<'w> {
    channel: Res<'w, Audio>,
    sources: ResMut<'w, Assets<AudioSource>>,
    instances: ResMut<'w, Assets<AudioInstance>>,
}

fn play(
    mut playback: ResMut<Playback>,
    mut soundtrack: ResMut<Soundtrack>,
    listener: Res<Listener>,
    time: Res<Time<Real>>,
    mut kira: Kira,
) {
    let events = mem::take(&mut soundtrack.news).events;
    let Some((stage, frame)) = &soundtrack.scene else {
        return;
    };
    // With no sound device Kira never takes a request, and its queue would grow for ever.
    if playback
        .playing
        .values()
        .any(|instance| kira.is_queued(instance))
    {
        return;
    }
    let voices = playback
        .mixer
        .mix(stage, frame, &events, &listener, time.delta_secs());
    let glide_s = time
        .delta_secs()
        .clamp(GLIDE_LIMITS_S[0], GLIDE_LIMITS_S[1]);
    let glide = AudioTween::linear(Duration::from_secs_f32(glide_s));
    let is_new_hit = |voice: &Voice| {
        matches!(voice.id, VoiceId::Hit(_)) && !playback.playing.contains_key(&voice.id)
    };
    let swell = if voices.iter().any(is_new_hit) {
        &DUCK
    } else {
        &glide
    };

    let mut unwanted = mem::take(&mut playback.playing);
    for voice in voices {
        let instance = match unwanted.remove(&voice.id) {
            Some(instance) => {
                kira.steer(&instance, voice, swell, &glide);
                instance
            }
            None => playback.start(voice, &mut kira),
        };
        playback.playing.insert(voice.id, instance);
    }
    for instance in unwanted.values() {
        kira.stop(instance);
    }
}

impl Playback {
    fn start(&mut self, voice: Voice, kira: &mut Kira) -> Handle<AudioInstance> {
        let signal = &self.mixer.bank.get(voice.clip).signal;
        let source = self
            .sources
            .entry(voice.clip)
            .or_insert_with(|| kira.sources.add(source(signal)));
        let mut request = kira.channel.play(source.clone());
        request
            .with_volume(decibels(voice.gain))
            .with_playback_rate(voice.rate.into())
            .with_panning(voice.pan);
        if signal.is_looped() {
            // Two cars of one kind must not play in step.
            request
                .looped()
                .start_from((0.99 * fastrand::f32() * signal.length_s()).into())
                .fade_in(FADE_IN);
        }
        request.handle()
    }
}

impl Kira<'_> {
    fn is_queued(&self, instance: &Handle<AudioInstance>) -> bool {
        self.channel.state(instance) == bevy_kira_audio::PlaybackState::Queued
    }

    fn steer(
        &mut self,
        instance: &Handle<AudioInstance>,
        voice: Voice,
        swell: &AudioTween,
        glide: &AudioTween,
    ) {
        if let Some(instance) = self.instances.get_mut_untracked(instance) {
            instance.set_decibels(decibels(voice.gain), swell.clone());
            instance.set_playback_rate(voice.rate.into(), glide.clone());
            instance.set_panning(voice.pan, glide.clone());
        }
    }

    /// The fade goes on without the asset, which `bevy_kira_audio` would never free.
    fn stop(&mut self, instance: &Handle<AudioInstance>) {
        if let Some(mut instance) = self.instances.remove(instance) {
            instance.stop(FADE_OUT);
        }
    }
}

fn source(signal: &Signal) -> AudioSource {
    let frames = signal
        .samples()
        .iter()
        .copied()
        .map(StereoSample::from_mono)
        .collect();
    AudioSource {
        sound: StaticSoundData {
            sample_rate: SAMPLE_RATE_HZ,
            frames,
            settings: default(),
            slice: None,
        },
    }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}
